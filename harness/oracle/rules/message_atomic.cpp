#include <algorithm>
#include <utility>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct MessageAtomic : Oracle {
  using Oracle::Oracle;

  // A server that took the message for a good one has broken the rule about that fault, and not this one.
  void on_closure(const Closure& closure) override {
    taken_for_good |= closure.ending == ignored && std::ranges::count(closure.faulty->allowed, ignored) == 0;
  }

  void on_round(const Round& round) override {
    if (std::exchange(taken_for_good, false)) return;
    for (const Order& order : round.orders) {
      const Message& message = *order.message;
      if (message.fault == Fault::sound) continue;
      if (round.blames(order)) {
        const std::string fault = message.fault == Fault::oversize ? "is too big" : "has " + message.defect;
        violated_by_changes(round, {&message, none, "", "no change: the message " + fault});
      } else if (message.carries_call && round.after != nullptr) {
        tested();
      }
    }
  }

  bool taken_for_good = false;
};

const RegisteredRule<MessageAtomic> message_atomic({
    .id = "message.atomic",
    .severity = "high",
    .cwe = 696,
    .holds_when = "A message that is rejected as a whole delivers none of its commands.",
    .remedy = "Finish validating a message before applying any part of it.",
    .needs = "it needs [state], promises.malformed and reconnects, and is not judged over MessagePack",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.state.declared() && !profile.promises.malformed.empty() && profile.dialect.knows_malformed() &&
             profile.reconnects;
    },
    .kinship = Kinship::central,
    .hinges_on_wire = true,
});

}  // namespace
}  // namespace foulplay
