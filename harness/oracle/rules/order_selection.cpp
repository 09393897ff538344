#include "harness/oracle/effects.hpp"

namespace foulplay {
namespace {

struct OrderSelection : EffectOracle {
  OrderSelection(const RuleInfo& rule, const OracleContext& context)
      : EffectOracle(rule, context, Concern::positional) {}
};

const RegisteredRule<OrderSelection> order_selection({
    .id = "order.selection",
    .severity = "low",
    .cwe = 696,
    .holds_when = "The order of a selection survives.",
    .remedy = "Drop repeated ids without sorting.",
    .needs = "it needs an `effect` with ${position}",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_effect(profile, [](const Command&, const Effect& effect) { return effect.positional; });
    },
});

}  // namespace

}  // namespace foulplay
