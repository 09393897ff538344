#include <fmt/core.h>

#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CommandEnsures : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    const Order* order = round.lone();
    if (order == nullptr || round.after == nullptr || !order->plain() || !obeyed(*order) ||
        order->call().claims_rival || command_of(*order).outcome.tests.empty() || round.new_connection.any())
      return;
    const CallInView before(profile(), *round.before, order->seat(), command_of(*order), order->call().args);
    const CallInView after(profile(), *round.after, order->seat(), command_of(*order), order->call().args);
    const Condition::Reading reading = after.outcome(before);
    if (reading.holds == true) tested(order->call().command);
    if (reading.holds == false)
      violated({order->message.get(), order->call().command, reading.pointer, "its `ensures` holds once it is obeyed",
                fmt::format("{} is {}", reading.pointer, reading.found)});
  }
};

const RegisteredRule<CommandEnsures> command_ensures({
    .id = "command.ensures",
    .severity = "medium",
    .cwe = 840,
    .holds_when = "Once a command is obeyed, what it ensures holds, whatever came before it.",
    .remedy = "Make all of a command's changes in one place, also those that only reset something.",
    .needs = "it needs a command with `ensures`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_command(profile, [](const Command& command) { return !command.outcome.tests.empty(); });
    },
    .rests_on_a_view = true,
});

}  // namespace
}  // namespace foulplay
