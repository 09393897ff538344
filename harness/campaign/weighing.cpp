#include "harness/campaign/weighing.hpp"

#include <algorithm>
#include <numeric>

#include "harness/generate/controls.hpp"
#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

constexpr int idle_rounds = 3;

// How far its balances moved in one of the idle rounds at the end.
double furthest_drift(const Finding& finding, const Scenario& scenario, const PlayResult& result) {
  double furthest = 0;
  for (const auto& [field, steps] : result.motion) {
    for (const auto& [step, distance] : steps) {
      if (finding.harm.contains(field) && step + std::size_t{2} * idle_rounds >= scenario.steps.size())
        furthest = std::max(furthest, distance);
    }
  }
  return furthest;
}

}  // namespace

std::vector<std::size_t> outweighing_drift(std::span<const Finding> findings, const Profile& profile, Runner& runner) {
  std::vector<std::size_t> standing(findings.size());
  std::iota(standing.begin(), standing.end(), 0);
  std::vector<int> rivalled(findings.size());
  // Out of step with any timer that starts with the match.
  for (const int delay_ms : {0, 330, 140, 710}) {
    std::vector<Scenario> replays;
    for (const std::size_t index : standing) {
      const Finding& finding = findings[index];
      Scenario& replay = replays.emplace_back(
          lingering(up_to(finding.scenario, finding.step), idle_rounds * finding.lasted, idle_rounds));
      replay.steps = Steps{wait(delay_ms), check()} + replay.steps;
    }
    const std::vector<PlayResult> results = runner.play(profile, replays, {});
    for (std::size_t nth = 0; const std::size_t index : std::exchange(standing, {})) {
      const Scenario& replay = replays[nth];
      const PlayResult& result = results[nth++];
      const auto again = std::ranges::find(result.findings, findings[index].signature(), &Finding::signature);
      if (again == result.findings.end()) continue;
      // One instalment may land in an idle round by chance.
      if (again->tentative && 2 * furthest_drift(*again, replay, result) >= again->excess) ++rivalled[index];
      if (rivalled[index] < 2) standing.push_back(index);
    }
  }
  return standing;
}

}  // namespace foulplay
