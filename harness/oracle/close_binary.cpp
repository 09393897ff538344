#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CloseBinary : Oracle {
  using Oracle::Oracle;

  void on_closure(const Closure& closure) override { judge_ending(closure, Fault::binary); }
};

}  // namespace

FOULPLAY_ORACLE(close_binary, CloseBinary)

}  // namespace foulplay
