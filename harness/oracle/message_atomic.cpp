#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct MessageAtomic : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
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
};

}  // namespace

FOULPLAY_ORACLE(message_atomic, MessageAtomic)

}  // namespace foulplay
