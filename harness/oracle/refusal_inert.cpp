#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct RefusalInert : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (!order.turned_down() || round.after == nullptr) continue;
      if (round.blames(order)) {
        violated({order.message.get(), order.command, "", "no change: it was refused (" + order.reason + ")",
                  describe(round.unexplained, profile())});
      } else if (round.lone() != nullptr) {
        withstood(order);
      }
    }
  }
};

}  // namespace

FOULPLAY_ORACLE(refusal_inert, RefusalInert)

}  // namespace foulplay
