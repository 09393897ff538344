#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CloseSize : Oracle {
  using Oracle::Oracle;

  void on_settled(const Order& order) override {
    if (order.outlived() && order.message->payload.size() == promises().size_bytes) tested();
  }

  void on_closure(const Closure& closure) override {
    judge_ending(closure, Fault::oversize);
    if (closure.faulty || !closure.last || closure.excused || closure.offended || closure.fouled) return;
    const bool at_limit = closure.last->payload.size() == promises().size_bytes;
    if (at_limit || (closure.ending != dropped && std::ranges::count(promises().oversize, closure.ending) > 0)) {
      violated(
          {closure.last.get(), none, "within the limit",
           fmt::format("a message of up to {} bytes passes", promises().size_bytes),
           fmt::format("{} after one of {} bytes", describe_endings({closure.ending}), closure.last->payload.size())});
    }
  }
};

}  // namespace

FOULPLAY_ORACLE(close_size, CloseSize)

}  // namespace foulplay
