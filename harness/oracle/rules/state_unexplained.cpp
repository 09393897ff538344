#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct StateUnexplained : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    const Order* order = round.suspect;
    const bool innocent = order == nullptr ||
                          (order->plain() && !order->turned_down() && !order->call().claims_rival) ||
                          order->kind == Order::Kind::ping || order->kind == Order::Kind::ping_frame;
    if (!innocent || round.after == nullptr || (round.visit && round.visit->action != Action::take_over)) return;
    const int command = order == nullptr ? none : order->call().command;
    if (round.unexplained.empty()) {
      tested(command);
    } else {
      violated_by_changes(round,
                          {order == nullptr ? nullptr : order->message.get(), command, round.unexplained.front().field,
                           "a seat's holdings change only by its own commands, or by one that names them"});
    }
  }
};

const RegisteredRule<StateUnexplained> state_unexplained({
    .id = "state.unexplained",
    .severity = "high",
    .cwe = 668,
    .holds_when = "What a seat holds changes only by its own commands, or by one that names it.",
    .remedy = "Keep state apart for each seat and match, and set a seat up once, not at every connection.",
    .needs = "it needs state.exact",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.state.exact; },
    .kinship = Kinship::symptom,
});

}  // namespace
}  // namespace foulplay
