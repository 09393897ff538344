#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CloseFraming : Oracle {
  using Oracle::Oracle;

  void on_closure(const Closure& closure) override { judge_ending(closure, Fault::framing); }
};

}  // namespace

FOULPLAY_ORACLE(close_framing, CloseFraming)

}  // namespace foulplay
