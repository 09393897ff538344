#include "harness/oracle/effects.hpp"

namespace foulplay {
namespace {

struct CommandEffect : EffectOracle {
  CommandEffect(const RuleInfo& rule, const OracleContext& context) : EffectOracle(rule, context, Concern::plain) {}
};

const RegisteredRule<CommandEffect> command_effect({
    .id = "command.effect",
    .severity = "medium",
    .cwe = 684,
    .holds_when = "An accepted command has the effect that the profile declares.",
    .remedy = "Mend the command, or the profile if the server is right.",
    .needs = "it needs a command with `effect`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_effect(profile, [](const Command&, const Effect& effect) { return !effect.positional; });
    },
    .borrows = {"refusal.inert"},
    .kinship = Kinship::symptom,
});

}  // namespace

}  // namespace foulplay
