#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class EconomyAffordable : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Account& account : round.accounts) {
      const std::string& name = profile().state.balances[account.balance].name;
      if (account.last == nullptr) continue;
      // Purchases that overdraw only together are economy.race's.
      const bool raced = account.spent > account.funds && account.dearest <= account.funds;
      if (account.dearest > account.funds) {
        violated(*account.last,
                 fmt::format("a refusal: it costs {} {}, and the seat had {}", account.dearest, name, account.funds),
                 fmt::format("the server accepted it, leaving {}", account.after), harm_in(account, profile()));
      } else if (account.after < 0 && account.before >= 0 && !raced) {
        violated(*account.last, "no balance below zero",
                 fmt::format("{} went from {} to {}", name, account.before, account.after),
                 harm_in(account, profile()));
      }
    }
    if (const Order* order = round.lone(); order != nullptr && order->plain() && round.before != nullptr)
      judge_edge(round, *order);
  }

 private:
  void judge_edge(const Round& round, const Order& order) {
    const Command& command = command_of(order);
    bool surely_affordable = !command.costs.empty();
    for (const Amount& cost : command.costs) {
      const auto account = std::ranges::find_if(round.accounts, [&](const Account& each) {
        return each.seat == order.seat() && each.balance == cost.balance;
      });
      const auto price = evaluate(cost, command, order.call().args, *round.before, order.seat());
      surely_affordable &= account != round.accounts.end() && price && *price <= account->before &&
                           cost.field.empty() && (!account->drifts || account->after >= account->before);
      if (account == round.accounts.end() || !price || *price <= 0) continue;
      const std::string& name = profile().state.balances[cost.balance].name;
      if (obeyed(order) && *price <= account->before) {
        note_margin(tested(order.call().command), name + " to spare when accepted", account->before - *price);
      } else if (*price > account->funds && !obeyed(order) && order.outcome <= Outcome::refused &&
                 (account->drifts ? account->adds_up() && account->after >= account->before
                                  : account->after == account->before)) {
        note_margin(withstood(order), name + " short when refused", *price - account->before);
      } else if (*price > account->funds && order.outcome == Outcome::unknown && !account->drifts &&
                 (account->after < account->before || (account->after > account->before && !account->owed))) {
        violated(order, "no change: the seat could not pay",
                 fmt::format("{} went from {} to {}", name, account->before, account->after), {name});
      }
    }
    if (surely_affordable && order.outcome == Outcome::refused && profile().reply.unaffordable.contains(order.reason)) {
      violated({order.message.get(), order.call().command, "exact price",
                "no refusal for the price: the seat could pay it", "refused: " + order.reason});
    }
  }

  static void note_margin(Evidence& evidence, const std::string& edge, double margin) {
    evidence.add({.margins = {{edge, margin}}});
  }
};

const RegisteredRule<EconomyAffordable> economy_affordable({
    .id = "economy.affordable",
    .severity = "high",
    .cwe = 840,
    .holds_when = "Spending exactly what one has succeeds, anything more is refused, and no balance goes negative.",
    .remedy = "Compare the whole price with the balance as the command applies, in arithmetic that cannot overflow.",
    .needs = "it needs a command with `cost`",
    .applies = [](const Profile& profile, Mode) -> bool { return has_costs(profile); },
});

}  // namespace
}  // namespace foulplay
