#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct EconomyLedger : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    // Money that a foul moved is that foul's finding.
    if (!round.unexplained.empty() ||
        std::ranges::any_of(round.orders, [](const Order& order) { return obeyed(order) && !may_act(order); }))
      return;
    for (const Account& account : round.accounts) {
      const int command = account.last == nullptr ? none : account.last->call().command;
      const std::string& name = profile().state.balances[account.balance].name;
      if (!account.adds_up() && account.spent <= account.funds) {
        const auto [low, high] = account.allowed;
        violated({account.last == nullptr ? nullptr : account.last->message.get(), command, name,
                  fmt::format("{}'s {} moves by {}", seat_name(account.seat), name,
                              low == high ? fmt::format("{}", low) : fmt::format("{} to {}", low, high)),
                  fmt::format("it went from {} to {}", account.before, account.after), harm_in(account, profile())});
      } else if (account.after != account.before || (account.last != nullptr && obeyed(*account.last))) {
        tested(command);
      }
    }
  }
};

const RegisteredRule<EconomyLedger> economy_ledger({
    .id = "economy.ledger",
    .severity = "high",
    .cwe = 682,
    .holds_when = "An accepted command moves balances by its declared cost, refund or transfer, and no more.",
    .remedy = "Count a repeated id once, take prices from the server's own table, and clear a refund when it is paid "
              "or cancelled.",
    .needs = "it needs a command with `cost` or `gain`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return has_costs(profile) || any_command(profile, [](const Command& command) { return !command.gains.empty(); });
    },
    .borrows = {"economy.affordable", "input.relay"},
    .kinship = Kinship::symptom,
});

}  // namespace
}  // namespace foulplay
