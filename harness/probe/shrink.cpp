#include "harness/probe/shrink.hpp"

#include <algorithm>

namespace foulplay {
namespace {

Scenario without(Scenario scenario, std::size_t first, std::size_t end) {
  scenario.steps.erase(scenario.steps.begin() + static_cast<std::ptrdiff_t>(first),
                       scenario.steps.begin() + static_cast<std::ptrdiff_t>(end));
  return scenario;
}

// The whole, twice, as a finding may need luck; up to the step that showed it; and that without the earlier rounds.
std::vector<Scenario> first_cuts(const Finding& finding) {
  const std::vector<Step>& steps = finding.scenario.steps;
  std::size_t end = std::min(finding.step + 1, steps.size());
  while (end < steps.size() && steps[end - 1].action != Action::check) ++end;
  const Scenario prefix = without(finding.scenario, end, steps.size());
  std::vector<std::size_t> starts;
  for (std::size_t index = 0; index + 1 < end; ++index) {
    if (steps[index].action == Action::check) starts.push_back(index + 1);
  }
  std::vector<Scenario> cuts{finding.scenario, finding.scenario, prefix};
  if (!starts.empty()) cuts.push_back(without(prefix, 0, starts.back()));
  if (starts.size() > 1) cuts.push_back(without(prefix, starts.front(), starts.back()));
  return cuts;
}

std::vector<Scenario> finer_cuts(const Scenario& scenario) {
  std::vector<Scenario> cuts;
  const std::size_t count = scenario.steps.size();
  for (std::size_t length = std::max<std::size_t>(count / 2, 1); length > 0 && count > 1; length /= 2) {
    for (std::size_t first = 0; first < count; first += length)
      cuts.push_back(without(scenario, first, std::min(first + length, count)));
  }
  for (std::size_t index = 0; index < count; ++index) {
    const Step& step = scenario.steps[index];
    const auto simpler = [&]() -> Step& { return cuts.emplace_back(scenario).steps[index]; };
    if (step.edits.size() > 1) simpler().edits.resize(step.edits.size() / 2);
    if (step.edits.size() > 1)
      simpler().edits.assign(step.edits.begin() + std::ssize(step.edits) / 2, step.edits.end());
    if (step.calls.size() > 1) simpler().calls.pop_back();
  }
  return cuts;
}

std::size_t weight(const Scenario& scenario) {
  std::size_t sum = 0;
  for (const Step& step : scenario.steps) sum += 1000 + step.edits.size() + step.calls.size();
  return sum;
}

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
