#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatOwnership : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (order.call().foul != Foul::ownership || order.call().claims_rival) continue;
      judge_foul(round, order, true,
                 "a refusal and no change: `" + order.call().slot + "` names an entity that is not the sender's");
    }
  }
};

const RegisteredRule<SeatOwnership> seat_ownership({
    .id = "seat.ownership",
    .severity = "critical",
    .cwe = 639,
    .holds_when = "A command that names a rival's entity where it needs one's own is refused, and nothing of the "
                  "victim's changes.",
    .remedy = "Check the owner of every id, in every position, in the one place that turns ids into objects.",
    .needs = "it needs a slot with `own`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_slot(profile, [](const Slot& slot) { return slot.type == Slot::Type::own; });
    },
});

}  // namespace
}  // namespace foulplay
