#include "harness/generate/controls.hpp"

#include <algorithm>

#include "harness/generate/script.hpp"

namespace foulplay {

Scenario up_to(Scenario scenario, std::size_t step) {
  std::size_t end = std::min(step + 1, scenario.steps.size());
  while (end < scenario.steps.size() && scenario.steps[end - 1].action != Action::check) ++end;
  scenario.steps.resize(end);
  return scenario;
}

Scenario round_around(const Scenario& scenario, std::size_t step) {
  Scenario round = up_to(scenario, step);
  const auto start = std::find_if(round.steps.rend() - static_cast<std::ptrdiff_t>(std::min(step, round.steps.size())),
                                  round.steps.rend(), [](const Step& each) { return each.action == Action::check; });
  round.steps.erase(round.steps.begin(), start.base());
  return round;
}

Scenario lingering(Scenario scenario, Time time, int rounds) {
  if (scenario.steps.empty() || scenario.steps.back().action != Action::check) scenario.steps.push_back(check());
  for (int round = 0; round < rounds; ++round)
    scenario.steps.insert(scenario.steps.end(), {wait(time / rounds / 1000), check()});
  return scenario;
}

Scenario idle_like(const Scenario& scenario, Time time) {
  constexpr int rounds = 3;
  return lingering({.title = "an idle match",
                    .players = scenario.players,
                    .seed = scenario.seed,
                    .phase = scenario.phase,
                    .before = scenario.before},
                   time, rounds);
}

bool is_active(const Step& step) {
  return step.action != Action::check && step.action != Action::wait && step.action != Action::settle;
}

}  // namespace foulplay
