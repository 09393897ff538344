#include "harness/oracle/flood.hpp"

namespace foulplay {
namespace {

struct CloseAbuse : FloodOracle {
  CloseAbuse(const RuleInfo& rule, const OracleContext& context) : FloodOracle(rule, context, Flood::commands) {}
};

const RegisteredRule<CloseAbuse> close_abuse({
    .id = "close.abuse",
    .severity = "high",
    .cwe = 770,
    .holds_when = "A sustained flood of commands is cut off; a single burst, or a flood below the threshold, is not.",
    .remedy = "Count every refusal for rate against the seat, and close with 1008 at the promised threshold.",
    .needs = "it needs promises.abuse and promises.rate",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.promises.abuse && limits_commands(profile); },
    .kinship = Kinship::central,
});

}  // namespace

}  // namespace foulplay
