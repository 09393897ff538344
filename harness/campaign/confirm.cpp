#include "harness/campaign/confirm.hpp"

#include <algorithm>

#include "harness/generate/script.hpp"
#include "harness/generate/shrink.hpp"

namespace foulplay {
namespace {

// A flood or a long wait costs seconds of real time for each attempt, and is short already.
bool slow_to_play(const Scenario& scenario, Mode mode) {
  const bool live = mode == Mode::live;
  return std::ranges::any_of(scenario.steps, [&](const Step& step) {
    return (step.action == Action::repeat && step.times > (live ? 3 : 200)) || (live && step.ms > 3000) ||
           takes_its_time(step);
  });
}

// Plays the cuts of each finding that `cuts_of` gives any for, and keeps the lightest that shows it. Returns how many
// did, for each.
template <class CutsOf>
std::vector<int> try_cuts(std::vector<Finding>& findings, const std::vector<int>& sightings, const Profile& profile,
                          Runner& runner, const Batch& batch, CutsOf cuts_of) {
  std::vector<Scenario> candidates;
  std::vector<std::size_t> owners;
  for (std::size_t index = 0; index < findings.size(); ++index) {
    for (Scenario& cut : cuts_of(index)) {
      candidates.push_back(std::move(cut));
      owners.push_back(index);
    }
  }
  std::vector<int> shown(findings.size());
  std::vector<PlayResult> results = runner.play(profile, candidates, batch);
  for (std::size_t index = 0; index < results.size(); ++index) {
    Finding& finding = findings[owners[index]];
    const auto again = std::ranges::find(results[index].findings, finding.signature(), &Finding::signature);
    if (again == results[index].findings.end()) continue;
    const bool is_first = shown[owners[index]]++ + sightings[owners[index]] == 0;
    if (!is_first && weight(candidates[index]) >= weight(finding.scenario)) continue;
    finding = std::move(*again);
    finding.scenario = candidates[index];
  }
  return shown;
}

}  // namespace

std::vector<Finding> confirm_and_shrink(std::vector<Finding>& findings, const Profile& profile, Runner& runner,
                                        int passes, Time shrink_until) {
  // Once more may be chance again, on a busy machine.
  constexpr int enough = 2;
  std::vector<int> sightings(findings.size());
  for (int seen = 0; seen < enough && passes > 0; ++seen) {
    const std::vector<int> shown =
        try_cuts(findings, sightings, profile, runner, {.setting = Batch::Setting::afresh}, [&](std::size_t index) {
          return sightings[index] == seen ? first_cuts(findings[index]) : std::vector<Scenario>();
        });
    std::ranges::transform(sightings, shown, sightings.begin(), std::plus());
  }
  std::vector<int> shrunk = sightings;
  for (int pass = 1; pass < passes; ++pass) {
    shrunk = try_cuts(findings, sightings, profile, runner, {.deadline = shrink_until}, [&](std::size_t index) {
      const Scenario& scenario = findings[index].scenario;
      const bool worth_it = sightings[index] >= enough && shrunk[index] > 0 && !slow_to_play(scenario, runner.mode());
      return worth_it ? finer_cuts(scenario) : std::vector<Scenario>();
    });
  }
  std::vector<Finding> kept;
  std::vector<Finding> unconfirmed;
  for (std::size_t index = 0; index < findings.size(); ++index)
    (sightings[index] >= enough ? kept : unconfirmed).emplace_back(std::move(findings[index])).reproducible =
        sightings[index] > 0;
  findings = std::move(kept);
  return unconfirmed;
}

}  // namespace foulplay
