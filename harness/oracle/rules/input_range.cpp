#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct InputRange : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::range, true, "a refusal and no change: a value is outside its slot's range");
  }
};

const RegisteredRule<InputRange> input_range({
    .id = "input.range",
    .severity = "high",
    .cwe = 1284,
    .holds_when = "Numbers, choices and list lengths outside a slot's range are refused with no effect.",
    .remedy = "Check both ends of every range before the command touches the game.",
    .needs = "it needs a slot with `integer`, `number`, `text`, `one_of`, `from` or `list`; and [state], [reply] or a "
             "command's `accepted`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return has_evidence(profile) &&
             any_slot(profile, [](const Slot& slot) { return !slot.lenient && slot.has_range(); });
    },
    .hinges_on_wire = true,
    .may_kill = true,
});

}  // namespace
}  // namespace foulplay
