#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatFriendlyFire : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::friendly, true, "a refusal and no change: the target is the sender's own");
  }
};

const RegisteredRule<SeatFriendlyFire> seat_friendly_fire({
    .id = "seat.friendly-fire",
    .severity = "medium",
    .cwe = 840,
    .holds_when = "A slot that takes a rival's entity or seat refuses one's own.",
    .remedy = "Compare the target's owner with the sender.",
    .needs = "it needs a slot with `rival`, or with `seat = \"rival\"`; and [state], [reply] or a command's `accepted`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return has_evidence(profile) &&
             any_slot(profile, [](const Slot& slot) { return slot.type == Slot::Type::rival || slot.rivals_only; });
    },
});

}  // namespace
}  // namespace foulplay
