#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CloseMalformed : Oracle {
  using Oracle::Oracle;

  void on_closure(const Closure& closure) override { judge_ending(closure, Fault::malformed); }
};

}  // namespace

FOULPLAY_ORACLE(close_malformed, CloseMalformed)

}  // namespace foulplay
