#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct RefusalInert : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (!order.turned_down() || round.after == nullptr) continue;
      if (round.blames(order)) {
        violated_by_changes(
            round, {order.message.get(), order.call().command, "", "no change: it was refused (" + order.reason + ")"});
      } else if (round.lone() != nullptr) {
        withstood(order);
      }
    }
  }
};

const RegisteredRule<RefusalInert> refusal_inert({
    .id = "refusal.inert",
    .severity = "high",
    .cwe = 460,
    .holds_when = "A refused command changes nothing.",
    .remedy = "Make every check before the first change.",
    .needs = "it needs [state], and reply.accepted or a `refused`",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.state.declared() && tells_refusals(profile); },
    .borrows = {"seat.ownership", "economy.affordable", "input.range", "seat.friendly-fire", "input.type"},
    .kinship = Kinship::symptom,
});

}  // namespace
}  // namespace foulplay
