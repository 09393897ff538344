#include <fmt/core.h>

#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class CommandRuling : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    const Order* order = round.lone();
    if (order == nullptr || round.after == nullptr || !order->plain() || order->call().claims_rival ||
        order->message->irregular || round.new_connection.any() || round.disturbed)
      return;
    if (obeyed(*order)) judge_obeying(round, *order);
    if (order->outcome == Outcome::refused) judge_refusing(round, *order);
  }

 private:
  const Condition* holding(std::span<const Condition> ways, const Views& views, const Order& order) const {
    return first_that_holds(ways, profile(), views, order.seat(), command_of(order), order.call().args);
  }

  void judge_obeying(const Round& round, const Order& order) {
    const Command& command = command_of(order);
    // One test a match is evidence enough, and reading a condition is dear.
    if (!proved_.contains(&command) && !may_be_untimely(round, order) &&
        holding(command.must_obey, *round.before, order) != nullptr) {
      proved_.insert(&command);
      tested(order.call().command);
    }
    const Condition* bar = holding(command.must_refuse, *round.before, order);
    if (bar == nullptr) return;
    std::size_t names = 0;
    for (const Slot& slot : command.slots) names += keys_named(order.call().args, slot).size();
    // A server may drop from a selection what has just died.
    if (names > 1 && unsteady_names(round, order, profile()) > 0) return;
    const std::string& pointer = bar->tests.front().clause.pointer;
    violated({order.message.get(), order.call().command, pointer,
              fmt::format("a refusal: its `must_refuse` holds, by {}", pointer), "the server accepted it",
              harm_in_obeying(order, round, profile())});
  }

  // The profile declares a ground for refusing it that depends on when it came.
  bool may_be_untimely(const Round& round, const Order& order) const {
    const Command& command = command_of(order);
    return round.new_turn || round.new_match.any() || command.once || command.cooldown || command.reach ||
           command.is_conditional() ||
           any_move(profile(), [&](const Workflow::Move& move) { return move.command == order.call().command; });
  }

  void judge_refusing(const Round& round, const Order& order) {
    const Command& command = command_of(order);
    if (holding(command.must_refuse, *round.before, order) != nullptr) {
      withstood(order);
    } else if (!profile().reply.unaffordable.contains(order.reason) && order.charge.within_rate &&
               !may_be_untimely(round, order) && unsteady_names(round, order, profile()) == 0 &&
               holding(command.must_obey, *round.before, order) != nullptr &&
               holding(command.must_obey, *round.after, order) != nullptr) {
      violated({order.message.get(), order.call().command, "refused",
                "no refusal: it is within its declaration, and its `must_obey` holds", "refused: " + order.reason});
    }
  }

  std::set<const Command*> proved_;
};

const RegisteredRule<CommandRuling> command_ruling({
    .id = "command.ruling",
    .severity = "medium",
    .cwe = 840,
    .holds_when = "A sound command is obeyed where the game's rules allow it, and refused where they forbid it.",
    .remedy = "Mend the check for this command, or the profile if the server is right.",
    .needs = "it needs a command with `must_obey` or `must_refuse`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_command(
          profile, [](const Command& command) { return !command.must_obey.empty() || !command.must_refuse.empty(); });
    },
    .kinship = Kinship::symptom,
    .rests_on_a_view = true,
});

}  // namespace
}  // namespace foulplay
