#include "harness/oracle/invariants.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// It is never violated. A run that has not reached them all is inconclusive, as it has not tried what it was meant to.
struct InvariantSometimes : Oracle {
  using Oracle::Oracle;

  void on_asserted(const Asserted& asserted) override {
    for (const Invariant& invariant : profile().sometimes) {
      if (asserted.holds && invariant.function == asserted.function) reach(invariant);
    }
  }

  void on_round(const Round& /*round*/) override {
    for (const Invariant& invariant : profile().sometimes) {
      const auto shows_it = [&](const View& view) {
        return read_invariant(invariant, profile(), view, Condition::Quantifier::some).holds == true;
      };
      if (!reached.contains(invariant.name) && std::ranges::any_of(context().views, shows_it)) reach(invariant);
    }
  }

  void reach(const Invariant& invariant) {
    if (!reached.insert(invariant.name).second) return;
    tested().slots.insert(invariant.name);
    context().log.feature(std::hash<std::string>()(invariant.name));
  }

  Fields reached;
};

const RegisteredRule<InvariantSometimes> invariant_sometimes({
    .id = "invariant.sometimes",
    .severity = "low",
    .cwe = 840,
    .holds_when = "The run has reached each of the profile's [sometimes].",
    .remedy = "Give the profile a workflow that leads there, or give the run more time.",
    .needs = "it needs [sometimes]",
    .applies = [](const Profile& profile, Mode) -> bool { return !profile.sometimes.empty(); },
    .borrows = {every_quick_rule},
    .goals =
        [](const Profile& profile) {
          Fields names;
          for (const Invariant& invariant : profile.sometimes) names.insert(invariant.name);
          return names;
        },
});

}  // namespace
}  // namespace foulplay
