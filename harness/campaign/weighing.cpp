#include "harness/campaign/weighing.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "harness/generate/controls.hpp"
#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

constexpr int idle_rounds = 3;
// Out of step with any timer that starts with the match.
constexpr std::array delays_ms{0, 330, 140, 710, 520, 870, 60, 430, 250, 640};

// The idle rounds at the end in which a balance of the finding's moved at least half as far as it did with the foul.
int rivals_of(const Finding& finding, const Scenario& scenario, const PlayResult& result) {
  // What keeps within its books outweighs nothing.
  if (finding.excess == 0) return idle_rounds;
  std::set<std::size_t> rounds;
  for (const auto& [field, steps] : result.motion) {
    for (const auto& [step, distance] : steps) {
      const std::size_t from_the_end = scenario.steps.size() - std::min(step + 1, scenario.steps.size());
      if (finding.harm.contains(field) && from_the_end / 2 < idle_rounds && 2 * distance >= finding.excess)
        rounds.insert(from_the_end / 2);
    }
  }
  return static_cast<int>(rounds.size());
}

// That instalments which fall on any round alike fell on the foul's in every replay: Fisher's exact test.
double chance_of(int replays, int rivals) {
  double chance = 1;
  for (int nth = 0; nth < replays; ++nth)
    chance *= static_cast<double>(replays + rivals - nth) / (replays * (idle_rounds + 1) - nth);
  return chance;
}

}  // namespace

std::vector<std::size_t> outweighing_drift(std::span<const Finding> findings, const Profile& profile, Runner& runner) {
  constexpr double beyond_doubt = 0.001;
  std::vector<std::size_t> open(findings.size());
  std::iota(open.begin(), open.end(), 0);
  std::vector<std::size_t> standing;
  std::vector<int> rivals(findings.size());
  for (int played = 0; const int delay_ms : delays_ms) {
    if (open.empty()) break;
    std::vector<Scenario> replays;
    for (const std::size_t index : open) {
      const Finding& finding = findings[index];
      Scenario& replay = replays.emplace_back(
          lingering(up_to(finding.scenario, finding.step), idle_rounds * finding.lasted, idle_rounds));
      replay.steps = Steps{wait(delay_ms), check()} + replay.steps;
    }
    const std::vector<PlayResult> results = runner.play(profile, replays, {});
    ++played;
    for (std::size_t nth = 0; const std::size_t index : std::exchange(open, {})) {
      const Scenario& replay = replays[nth];
      const PlayResult& result = results[nth++];
      const auto again = std::ranges::find(result.findings, findings[index].signature(), &Finding::signature);
      if (again == result.findings.end()) continue;
      if (again->tentative) rivals[index] += rivals_of(*again, replay, result);
      const bool is_steady = played > 1 && 3 * rivals[index] > 2 * idle_rounds * played;
      if (!is_steady) (chance_of(played, rivals[index]) <= beyond_doubt ? standing : open).push_back(index);
    }
  }
  return standing;
}

}  // namespace foulplay
