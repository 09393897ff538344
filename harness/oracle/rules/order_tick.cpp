#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// Money makes the order visible: the round is played again on paper, by tick, seat and seq, and each purchase must
// have been accepted or refused as its balance then stood.
class OrderTick : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    if (round.after == nullptr) return;
    std::vector<const Order*> orders;
    for (const Order& order : round.orders) {
      if (order.kind != Order::Kind::command || (!may_act(order) && !obeyed(order) && !too_dear(order))) continue;
      if (!order.plain() || !order.tick || order.outcome == Outcome::unknown) return;
      orders.push_back(&order);
    }
    if (orders.size() < 2 || !round.unexplained.empty()) return;
    stocks_.clear();
    for (const Account& account : round.accounts) {
      if (!account.adds_up() || account.spent > account.funds) return;
      if (!account.owed && account.allowed.low == account.allowed.high)
        stocks_[{account.seat, account.balance}] = account.before;
    }
    std::ranges::sort(orders, {},
                      [](const Order* order) { return std::tuple(order->tick, order->seat(), order->seq); });
    for (const Order* order : orders) {
      const bool shares_its_tick = std::ranges::count(orders, order->tick, &Order::tick) > 1;
      if (!play(*order, round, shares_its_tick)) return;
    }
  }

 private:
  bool too_dear(const Order& order) const {
    return order.outcome == Outcome::refused && profile().reply.unaffordable.contains(order.reason);
  }

  // Returns whether the books can still be followed.
  bool play(const Order& order, const Round& round, bool contested) {
    const Command& command = command_of(order);
    const auto worth = [&](const Amount& amount) {
      return evaluate(amount, command, order.call().args, *round.before, order.seat()).value_or(0);
    };
    bool affordable = true;
    bool known = !command.costs.empty();
    for (const Amount& cost : command.costs) {
      const auto stock = stocks_.find({order.seat(), cost.balance});
      known &= stock != stocks_.end() && cost.field.empty() && cost.function.empty();
      affordable &= stock == stocks_.end() || worth(cost) <= stock->second;
    }
    if (known && affordable != obeyed(order)) {
      if (contested) {
        violated({order.message.get(), none, "",
                  fmt::format("{}: the commands of a tick apply by seat, and then by seq",
                              affordable ? "it is accepted" : "it is refused for its price"),
                  affordable ? "refused: " + order.reason : "it was accepted"});
      }
      return false;
    }
    if (known && contested) tested(order.call().command);
    if (!obeyed(order)) return true;
    for (const Amount& cost : command.costs) {
      move(order.seat(), cost.balance, -worth(cost));
      move(seat_named(order.call().args, cost.to, *round.after), cost.balance, worth(cost));
    }
    for (const Amount& gain : command.gains) move(order.seat(), gain.balance, worth(gain));
    return true;
  }

  void move(int seat, int balance, double amount) {
    if (const auto stock = stocks_.find({seat, balance}); stock != stocks_.end()) stock->second += amount;
  }

  std::map<std::pair<int, int>, double> stocks_;
};

const RegisteredRule<OrderTick> order_tick({
    .id = "order.tick",
    .severity = "medium",
    .cwe = 696,
    .holds_when = "The commands of one tick apply by seat, and then by sequence number.",
    .remedy = "Sort the tick's commands across all types before applying any.",
    .needs = "it needs promises.order, reply.tick, reply.unaffordable and a `cost`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.promises.seat_order && profile.reply.tick && has_costs(profile) &&
             !profile.reply.unaffordable.empty();
    },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
