#include "harness/oracle/needs.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CommandRequires : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (order.call().foul == Foul::condition && !order.call().may_pass_as_the_rivals())
        judge_foul(round, order, true,
                   "a refusal and no change: " + (command_of(order).condition.empty()
                                                      ? order.call().circumstance
                                                      : '`' + command_of(order).condition + "` does not hold"));
    }
  }
};

const RegisteredRule<CommandRequires> command_requires({
    .id = "command.requires",
    .severity = "high",
    .cwe = 602,
    .holds_when = "A command whose condition does not hold is refused, and changes nothing.",
    .remedy = "Make on the server every check that the client makes before it sends the command.",
    .needs = "it needs a command with `requires`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_command(profile, std::mem_fn(&Command::is_conditional));
    },
    .rests_on_a_view = true,
});

}  // namespace
}  // namespace foulplay
