#include "harness/campaign/continuation.hpp"

namespace foulplay {

bool is_a_dead_end(const Probe& probe, const PlayResult& result) {
  return probe.preamble && result.broke_off.empty() && result.findings.empty() && result.last_foul &&
         result.last_effect < probe.preamble && result.refused.contains(probe.command);
}

std::vector<Lead> trace_dead_ends(std::span<const Probe> probes, const Profile& profile, Runner& runner) {
  // For a cooldown, or a rate, that the foul has used up.
  constexpr int pause_ms = 1200;
  std::vector<Scenario> scenarios;
  std::vector<const Probe*> sources;
  for (const Probe& probe : probes) {
    const Steps& steps = probe.scenario.steps;
    const std::size_t preamble = probe.preamble.value_or(0);
    // The last pair of steps is the twin's, which stands for the control.
    for (std::size_t foul = preamble; foul < steps.size(); foul += 2) {
      Steps& own = scenarios.emplace_back(probe.scenario).steps;
      own.resize(preamble);
      own = own + Steps{foul + 2 < steps.size() ? steps[foul] : wait(0), check(), wait(pause_ms), send({probe.command}),
                        check()};
      sources.push_back(&probe);
    }
  }
  const std::vector<PlayResult> results = runner.play(profile, scenarios, {});
  std::vector<Lead> leads;
  bool control_worked = false;
  for (std::size_t index = results.size(); index-- > 0;) {
    const Probe& probe = *sources[index];
    const PlayResult& result = results[index];
    if (index + 1 == results.size() || sources[index + 1] != &probe) {
      control_worked = result.succeeded.contains(probe.command);
    } else if (control_worked && is_a_dead_end(probe, result)) {
      leads.push_back({probe.command, "could no longer be played after this, which seemed to change nothing",
                       describe(*result.last_foul), probe.scenario.title});
    }
  }
  return leads;
}

Scenario aftermath_of(const Finding& finding, const Profile& profile) {
  Scenario scenario = finding.scenario;
  scenario.title += ", and then legal play";
  for (int index = 0; const Command& command : profile.commands) {
    // Its own command would put a good value in the bad one's place.
    if (command.name != finding.command && (!profile.room || !profile.room->moves_seats(index)))
      scenario.steps = scenario.steps + Steps{check(), send({command.name})};
    ++index;
  }
  if (!finding.command.empty()) scenario.steps = scenario.steps + Steps{check(), send({finding.command})};
  scenario.steps.push_back(check());
  return scenario;
}

}  // namespace foulplay
