#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatRole : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::role, true, "a refusal and no change: a spectator may not send it");
  }
};

const RegisteredRule<SeatRole> seat_role({
    .id = "seat.role",
    .severity = "high",
    .cwe = 862,
    .holds_when = "A spectator's commands are refused, but for those that are open to it.",
    .remedy = "Check the connection's role for every command, from one table.",
    .needs = "it needs [spectator]",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.spectator_captures.has_value(); },
});

}  // namespace
}  // namespace foulplay
