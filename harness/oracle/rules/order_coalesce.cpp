#include "harness/oracle/effects.hpp"

namespace foulplay {
namespace {

struct OrderCoalesce : EffectOracle {
  OrderCoalesce(const RuleInfo& rule, const OracleContext& context) : EffectOracle(rule, context, Concern::contested) {}
};

const RegisteredRule<OrderCoalesce> order_coalesce({
    .id = "order.coalesce",
    .severity = "low",
    .cwe = 696,
    .holds_when = "Of a coalesced command, the newest applies.",
    .remedy = "Let each one replace the one that waits.",
    .needs = "it needs a `coalesced` command with an `effect` on a value",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_effect(profile, [](const Command& command, const Effect& effect) {
        return command.coalesced && effect.value != none;
      });
    },
});

}  // namespace

}  // namespace foulplay
