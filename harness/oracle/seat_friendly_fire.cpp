#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatFriendlyFire : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::friendly, true, "a refusal and no change: the target is the sender's own");
  }
};

}  // namespace

FOULPLAY_ORACLE(seat_friendly_fire, SeatFriendlyFire)

}  // namespace foulplay
