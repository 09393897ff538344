#include "harness/campaign/hasty_runner.hpp"

#include <algorithm>

namespace foulplay {
namespace {

std::set<std::pair<std::string, std::string>> moves_in(const PlayResult& result) {
  std::set<std::pair<std::string, std::string>> moves;
  for (const auto* by_command : {&result.moves, &result.touches, &result.side_effects}) {
    for (const auto& [command, fields] : *by_command) {
      for (const std::string& field : fields) moves.emplace(command, field);
    }
  }
  return moves;
}

// One flaw shows in many matches of a batch, and a few of them say as much.
bool adds_an_example(const PlayResult& result, std::map<std::string, int>& examples) {
  constexpr int enough = 3;
  bool adds = result.findings.empty();
  for (const Finding& finding : result.findings) adds |= ++examples[finding.signature()] <= enough;
  return adds;
}

}  // namespace

// What a foul changed in silence shows later: with nothing to blame it on, or as an unusual deed of the next command.
bool HastyRunner::seems_amiss(const PlayResult& result, const Profile& profile) const {
  return !result.findings.empty() || !std::ranges::includes(known_moves_, moves_in(result)) ||
         std::ranges::any_of(result.motion,
                             [&](const auto& moved) { return !profile.state.drifts.contains(moved.first); });
}

std::vector<PlayResult> HastyRunner::play_in_full(const Profile& profile, std::span<const Scenario> scenarios,
                                                  const Batch& batch) {
  std::vector<PlayResult> results = inner_.play(profile, scenarios, batch);
  for (const PlayResult& result : results) known_moves_.merge(moves_in(result));
  return results;
}

std::vector<PlayResult> HastyRunner::play(const Profile& profile, std::span<const Scenario> scenarios,
                                          const Batch& batch) {
  constexpr std::size_t too_few_to_tell = 4;
  if (!pays_ || batch.setting != Batch::Setting::together || profile.state.refresh == StateFormat::Refresh::pushed)
    return play_in_full(profile, scenarios, batch);
  std::vector<Scenario> hurried(scenarios.begin(), scenarios.end());
  for (Scenario& scenario : hurried) {
    for (Step& step : scenario.steps) step.rush |= step.action == Action::check && scenario.title == title_;
  }
  std::vector<PlayResult> results = inner_.play(profile, hurried, batch);

  const bool may_have_died = std::ranges::any_of(results, &PlayResult::lost_server);
  std::map<std::string, int> examples;
  std::vector<std::size_t> suspects;
  std::vector<Scenario> again;
  for (std::size_t index = 0; index < results.size(); ++index) {
    PlayResult& result = results[index];
    if (scenarios[index].title != title_ || !seems_amiss(result, profile)) continue;
    const bool is_example = adds_an_example(result, examples);
    result = {static_cast<const Course&>(result), result.played};
    if (!is_example) continue;
    // So that after a death it is played again, with its course left for the inquiry.
    if (result.broke_off.empty()) result.broke_off = "it could not be played again in full";
    if (may_have_died) continue;
    suspects.push_back(index);
    again.push_back(scenarios[index]);
  }
  pays_ = again.size() <= too_few_to_tell ||
          2 * std::ssize(again) <= std::ranges::count(scenarios, title_, &Scenario::title);
  // The batch's time may be up, and what it found is still worth knowing.
  for (std::size_t nth = 0; PlayResult & second : play_in_full(profile, again, {.setting = batch.setting})) {
    PlayResult& result = results[suspects[nth++]];
    if (second.seated_at != never) std::swap(result, second);
    result.secrets.insert(result.secrets.end(), second.secrets.begin(), second.secrets.end());
  }
  return results;
}

}  // namespace foulplay
