#include "harness/campaign/confirm.hpp"

#include <algorithm>

#include "harness/generate/shrink.hpp"

namespace foulplay {
namespace {

// A flood or a long wait costs seconds of real time for each attempt, and is short already.
bool slow_to_play(const Scenario& scenario, Mode mode) {
  const bool live = mode == Mode::live;
  return std::ranges::any_of(scenario.steps, [&](const Step& step) {
    return (step.action == Action::repeat && step.times > (live ? 3 : 200)) || (live && step.ms > 3000);
  });
}

}  // namespace

std::vector<Finding> confirm_and_shrink(std::vector<Finding>& findings, const Profile& profile, Runner& runner,
                                        int passes) {
  std::vector<bool> confirmed(findings.size());
  std::vector<bool> shrinking(findings.size(), true);
  for (int pass = 0; pass < passes; ++pass) {
    std::vector<Scenario> candidates;
    std::vector<std::size_t> owners;
    for (std::size_t index = 0; index < findings.size(); ++index) {
      if (!shrinking[index] || (pass > 0 && slow_to_play(findings[index].scenario, runner.mode()))) continue;
      for (Scenario& cut : pass == 0 ? first_cuts(findings[index]) : finer_cuts(findings[index].scenario)) {
        candidates.push_back(std::move(cut));
        owners.push_back(index);
      }
    }
    shrinking.assign(findings.size(), false);
    std::vector<PlayResult> results = runner.play(profile, candidates, {});
    for (std::size_t index = 0; index < results.size(); ++index) {
      const std::size_t owner = owners[index];
      const auto again = std::ranges::find(results[index].findings, findings[owner].signature(), &Finding::signature);
      if (again == results[index].findings.end() ||
          (confirmed[owner] && weight(candidates[index]) >= weight(findings[owner].scenario)))
        continue;
      findings[owner] = std::move(*again);
      findings[owner].scenario = candidates[index];
      confirmed[owner] = shrinking[owner] = true;
    }
  }
  std::vector<Finding> kept;
  std::vector<Finding> unconfirmed;
  for (std::size_t index = 0; index < findings.size(); ++index)
    (confirmed[index] ? kept : unconfirmed).push_back(std::move(findings[index]));
  findings = std::move(kept);
  return unconfirmed;
}

}  // namespace foulplay
