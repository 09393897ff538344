#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeqReplay : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::stale, true, "no second effect: the sequence number has been used");
  }
};

}  // namespace

FOULPLAY_ORACLE(seq_replay, SeqReplay)

}  // namespace foulplay
