#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatOwnership : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (order.foul != Foul::ownership || order.claims_rival) continue;
      judge_foul(round, order, true,
                 "a refusal and no change: `" + order.slot + "` names an entity that is not the sender's");
    }
  }
};

}  // namespace

FOULPLAY_ORACLE(seat_ownership, SeatOwnership)

}  // namespace foulplay
