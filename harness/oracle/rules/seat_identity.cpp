#include "harness/oracle/needs.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// A message that claims another seat may be refused, or may act for its sender.
struct SeatIdentity : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (!order.call().may_pass_as_the_rivals()) continue;
      judge_foul(round, order, order.call().foul == Foul::ownership,
                 "nothing done for the seat that the message claims to be");
    }
  }
};

bool has_room_for_a_claim(const Command& command) {
  bool found = false;
  walk(command.shape, "", [&](const std::string&, const json::value& node) {
    const auto name = hole_name(node);
    found |= node.is_object() || (name && name != "seq" && command.slot(*name) == nullptr);
  });
  return found;
}

const RegisteredRule<SeatIdentity> seat_identity({
    .id = "seat.identity",
    .severity = "critical",
    .cwe = 290,
    .holds_when = "Nothing that a message says about its sender makes it act for another seat.",
    .remedy = "Take the seat from the authenticated connection, and never from the message.",
    .needs = "it needs [state], and a command with an object or ${me} in it",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.state.declared() && (profile.envelope || any_command(profile, has_room_for_a_claim));
    },
    .kinship = Kinship::central,
    .hinges_on_wire = true,
});

}  // namespace
}  // namespace foulplay
