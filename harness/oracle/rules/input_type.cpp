#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// Many sound servers answer nonsense with a shrug, so only an effect counts against them.
struct InputType : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    // What a refusal itself changes is refusal.inert's, as the value was not taken.
    if (const Order* order = round.lone(); order != nullptr && order->turned_down() && round.blames(*order)) return;
    judge_fouls(round, Foul::type, false, "no change: a value is outside its declaration");
    judge_fouls(round, Foul::invented, false, "no change: the id names nothing of that kind");
    for (const Order& order : round.orders) {
      if (order.call().foul != Foul::fair || !order.call().doubtful || order.call().claims_rival ||
          order.kind != Order::Kind::command)
        continue;
      judge_foul(round, order, false, "no change that a legal reading of the message would not make");
    }
  }
};

const RegisteredRule<InputType> input_type({
    .id = "input.type",
    .severity = "high",
    .cwe = 843,
    .holds_when = "A value outside its declaration has no effect, whatever a parser may take it for.",
    .remedy = "Check each value's type before its range, convert nothing, and look names up among a table's own keys.",
    .needs = "it needs [state]",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.state.declared(); },
    .hinges_on_wire = true,
    .may_kill = true,
});

}  // namespace
}  // namespace foulplay
