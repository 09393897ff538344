#include "harness/campaign/hasty_runner.hpp"

#include <algorithm>

namespace foulplay {
namespace {

// What a foul changed in silence shows only at the end, with nothing to blame it on.
bool seems_amiss(const PlayResult& result, const Profile& profile) {
  return !result.findings.empty() || !result.side_effects.empty() ||
         std::ranges::any_of(result.motion,
                             [&](const auto& moved) { return !profile.state.drifts.contains(moved.first); });
}

// One flaw shows in many matches of a batch, and a few of them say as much.
bool adds_an_example(const PlayResult& result, std::map<std::string, int>& examples) {
  constexpr int enough = 3;
  bool adds = result.findings.empty();
  for (const Finding& finding : result.findings) adds |= ++examples[finding.signature()] <= enough;
  return adds;
}

}  // namespace

std::vector<PlayResult> HastyRunner::play(const Profile& profile, std::span<const Scenario> scenarios,
                                          const Batch& batch) {
  if (!pays_ || batch.setting != Batch::Setting::together || profile.state.refresh == StateFormat::Refresh::pushed)
    return inner_.play(profile, scenarios, batch);
  std::vector<Scenario> hurried(scenarios.begin(), scenarios.end());
  for (Scenario& scenario : hurried) {
    for (Step& step : scenario.steps) step.rush |= step.action == Action::check && scenario.title == title_;
  }
  std::vector<PlayResult> results = inner_.play(profile, hurried, batch);

  std::map<std::string, int> examples;
  std::vector<std::size_t> suspects;
  std::vector<Scenario> in_full;
  for (std::size_t index = 0; index < results.size(); ++index) {
    PlayResult& result = results[index];
    if (scenarios[index].title != title_ || !seems_amiss(result, profile)) continue;
    if (adds_an_example(result, examples)) {
      suspects.push_back(index);
      in_full.push_back(scenarios[index]);
    }
    result.findings.clear();
    result.side_effects.clear();
    result.motion.clear();
  }
  pays_ = 2 * in_full.size() <= scenarios.size();
  // The batch's time may be up, and what it found is still worth knowing.
  for (std::size_t nth = 0; PlayResult & result : inner_.play(profile, in_full, {.setting = batch.setting})) {
    PlayResult& first = results[suspects[nth++]];
    if (!result.played) continue;
    result.secrets.insert(result.secrets.end(), first.secrets.begin(), first.secrets.end());
    first = std::move(result);
  }
  return results;
}

}  // namespace foulplay
