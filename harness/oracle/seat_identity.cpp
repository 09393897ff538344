#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// A message that claims another seat may be refused, or may act for its sender.
struct SeatIdentity : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (!order.claims_rival || order.foul > Foul::ownership) continue;
      judge_foul(round, order, order.foul == Foul::ownership,
                 "nothing done for the seat that the message claims to be");
    }
  }
};

}  // namespace

FOULPLAY_ORACLE(seat_identity, SeatIdentity)

}  // namespace foulplay
