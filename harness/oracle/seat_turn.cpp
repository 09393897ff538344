#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatTurn : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::turn, true, "a refusal and no change: it is not the sender's turn");
  }
};

}  // namespace

FOULPLAY_ORACLE(seat_turn, SeatTurn)

}  // namespace foulplay
