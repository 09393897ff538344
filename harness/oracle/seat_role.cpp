#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatRole : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::role, true, "a refusal and no change: a spectator may not send it");
  }
};

}  // namespace

FOULPLAY_ORACLE(seat_role, SeatRole)

}  // namespace foulplay
