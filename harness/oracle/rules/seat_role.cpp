#include "harness/oracle/needs.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatRole : Oracle {
  using Oracle::Oracle;
  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (order.call().foul == Foul::role)
        judge_foul(round, order, true, "a refusal and no change: " + order.call().circumstance);
    }
  }
};

const RegisteredRule<SeatRole> seat_role({
    .id = "seat.role",
    .severity = "high",
    .cwe = 862,
    .holds_when = "A command is refused from every role that it is not for, a spectator's too.",
    .remedy = "Check the connection's role for every command, from one table.",
    .needs = "it needs [spectator], or a command with `by` that leaves out one of [roles]",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.spectator_captures || any_command(profile, [&](const Command& command) {
               return !command.unseen && !profile.roles_barred_from(command).empty();
             });
    },
});

}  // namespace
}  // namespace foulplay
