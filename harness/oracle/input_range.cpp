#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct InputRange : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::range, true, "a refusal and no change: a value is outside its slot's range");
  }
};

}  // namespace

FOULPLAY_ORACLE(input_range, InputRange)

}  // namespace foulplay
