#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// A message that claims another seat may be refused, or may act for its sender.
struct SeatIdentity : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (!order.call().claims_rival || order.call().foul > Foul::ownership) continue;
      judge_foul(round, order, order.call().foul == Foul::ownership,
                 "nothing done for the seat that the message claims to be");
    }
  }
};

const RegisteredRule<SeatIdentity> seat_identity({
    .id = "seat.identity",
    .severity = "critical",
    .cwe = 290,
    .holds_when = "Nothing that a message says about its sender makes it act for another seat.",
    .remedy = "Take the seat from the authenticated connection, and never from the message.",
    .needs = "it needs [state]",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.state.declared(); },
});

}  // namespace
}  // namespace foulplay
