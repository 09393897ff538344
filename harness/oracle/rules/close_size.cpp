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

const RegisteredRule<CloseSize> close_size({
    .id = "close.size",
    .severity = "high",
    .cwe = 770,
    .holds_when =
        "A message of exactly the limit passes; one byte more is refused, whole, fragmented or only declared.",
    .remedy = "Set the WebSocket library's message limit, so that it applies to declared and reassembled lengths.",
    .needs = "it needs promises.size",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.promises.size_bytes > 0; },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
