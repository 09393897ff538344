#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CommandReach : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (order.call().foul == Foul::reach && !order.call().may_pass_as_the_rivals())
        judge_foul(round, order, true, "a refusal and no change: " + order.call().circumstance);
    }
  }
};

const RegisteredRule<CommandReach> command_reach({
    .id = "command.reach",
    .severity = "high",
    .cwe = 602,
    .holds_when = "A command that is sent from too far away is refused, and changes nothing.",
    .remedy = "Measure the distance on the server, between the positions that it holds itself.",
    .needs = "it needs a command with `within`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_command(profile, [](const Command& command) { return command.reach.has_value(); });
    },
});

}  // namespace
}  // namespace foulplay
