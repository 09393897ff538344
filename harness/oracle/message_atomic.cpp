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
        violated({&message, none, "", "no change: the message has " + message.defect,
                  describe(round.unexplained, profile())});
      } else if (message.carries_call && round.after != nullptr) {
        tested();
      }
    }
  }

  bool taken_for_good = false;
};

}  // namespace

FOULPLAY_ORACLE(message_atomic, MessageAtomic)

}  // namespace foulplay
