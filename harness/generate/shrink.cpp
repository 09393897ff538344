#include "harness/generate/shrink.hpp"

#include <algorithm>

#include "harness/generate/controls.hpp"

namespace foulplay {
namespace {

Scenario without(Scenario scenario, std::size_t first, std::size_t end) {
  scenario.steps.erase(scenario.steps.begin() + static_cast<std::ptrdiff_t>(first),
                       scenario.steps.begin() + static_cast<std::ptrdiff_t>(end));
  return scenario;
}

// How often one seat's step follows another's with nothing to make the server take them in that order.
int races_in(const Scenario& scenario) {
  int races = 0;
  const Step* last = nullptr;
  for (const Step& step : scenario.steps) {
    if (step.action == Action::check) last = nullptr;
    if (!is_active(step) || step.action == Action::repeat) continue;
    if (last != nullptr && (last->seat != step.seat || last->as != step.as)) ++races;
    last = &step;
  }
  return races;
}

}  // namespace

std::vector<Scenario> first_cuts(const Finding& finding) {
  const std::vector<Step>& steps = finding.scenario.steps;
  const Scenario prefix = up_to(finding.scenario, finding.step);
  const std::size_t end = prefix.steps.size();
  std::vector<std::size_t> starts;
  for (std::size_t index = 0; index + 1 < end; ++index) {
    if (steps[index].action == Action::check) starts.push_back(index + 1);
  }
  std::vector<Scenario> cuts{finding.scenario, finding.scenario, prefix};
  if (finding.step < steps.size() && is_played_aside(steps[finding.step].action) && steps.size() > 1)
    cuts.back().steps = {steps[finding.step]};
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
  // A cut that makes a race may show the finding now, by luck, and not when it is replayed.
  std::erase_if(cuts, [races = races_in(scenario)](const Scenario& cut) { return races_in(cut) > races; });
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

}  // namespace foulplay
