#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct EconomyRace : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Account& account : round.accounts) {
      if (account.last == nullptr || account.dearest > account.funds) continue;
      if (account.spent > account.funds) {
        const std::string& name = profile().state.balances[account.balance].name;
        violated({account.last->message.get(), account.last->call().command, name,
                  fmt::format("at most {} {} spent", account.funds, name),
                  fmt::format("purchases for {} were all accepted, leaving {}", account.spent, account.after),
                  harm_in(account, profile())});
      } else if (account.after < account.before && asked(round, account) > account.funds) {
        tested(account.last->call().command);
      }
    }
  }

  // What the seat's purchases would have cost, had they all been accepted.
  double asked(const Round& round, const Account& account) const {
    double sum = 0;
    for (const Order& order : round.orders) {
      if (!order.plain() || order.seat() != account.seat) continue;
      for (const Amount& cost : command_of(order).costs) {
        if (cost.balance == account.balance)
          sum += evaluate(cost, command_of(order), order.call().args, *round.before, account.seat).value_or(0);
      }
    }
    return sum;
  }
};

const RegisteredRule<EconomyRace> economy_race({
    .id = "economy.race",
    .severity = "high",
    .cwe = 367,
    .holds_when = "Purchases that are affordable singly but not together do not all succeed.",
    .remedy = "Check the balance and take the money in one step, with no wait between.",
    .needs = "it needs a command with `cost`",
    .applies = [](const Profile& profile, Mode) -> bool { return has_costs(profile); },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
