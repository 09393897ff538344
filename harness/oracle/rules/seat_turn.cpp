#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatTurn : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::turn, true, "a refusal and no change: it is not the sender's turn");
  }
};

const RegisteredRule<SeatTurn> seat_turn({
    .id = "seat.turn",
    .severity = "high",
    .cwe = 841,
    .holds_when = "A command that is sent out of turn is refused, and changes nothing.",
    .remedy = "Compare the sender with the seat whose turn it is, for every command, in one place.",
    .needs = "it needs [turns]",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.turns.has_value(); },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
