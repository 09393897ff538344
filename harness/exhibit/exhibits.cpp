#include "harness/exhibit/exhibits.hpp"

#include "harness/exhibit/script.hpp"
#include "harness/generate/controls.hpp"
#include "harness/generate/script.hpp"
#include "harness/model/files.hpp"
#include "harness/model/stop.hpp"
#include "harness/transport/live.hpp"

namespace foulplay {
namespace {

// A check comes first, so that the lines of the joining and the lobby are told from those of the steps.
Scenario after_a_check(Scenario scenario) {
  scenario.steps.insert(scenario.steps.begin(), check());
  return scenario;
}

Scenario without_its_steps(Scenario scenario) {
  scenario.steps = {check(), check()};
  return scenario;
}

// The legal use of the command at fault; or, if there is none, the same match with nothing done.
Scenario control_of(const Profile& profile, const Finding& finding) {
  const Steps& steps = finding.scenario.steps;
  const bool has_call =
      finding.foul_step && *finding.foul_step < steps.size() && !steps[*finding.foul_step].calls.empty();
  const int index = profile.command_index(has_call ? steps[*finding.foul_step].calls.front().command : finding.command);
  if (index == none) return without_its_steps(finding.scenario);
  const Command& command = profile.commands[index];
  return staged_for(profile, command, set_up(command) + Steps{check(), send({command.name}), check()});
}

void keep_control(Finding& finding, const Scenario& control, const PlayResult& result) {
  constexpr std::size_t most_lines = 24;
  RunResult shown{.findings = {{}}};
  for (const TranscriptLine& line : result.transcript) {
    if (line.step + 2 >= control.steps.size() && shown.findings[0].transcript.size() < most_lines)
      shown.findings[0].transcript.push_back(line);
  }
  shown.redact(result.secrets);
  if (result.broke_off.empty()) finding.control = std::move(shown.findings[0].transcript);
}

bool shows(const Take& take, const Finding& finding) {
  return std::ranges::count(take.result.findings, finding.signature(), &Finding::signature) > 0;
}

void exhibit_death(Finding& finding, const Profile& profile, OwnServer& server, Time deadline) {
  if (!accepts(server.address())) server.restart();
  const Scenario control = control_of(profile, finding);
  const auto before =
      play_taped(profile, server.address(), std::array{control, without_its_steps(finding.scenario)}, deadline);
  keep_control(finding, control, before[0].result);
  if (!accepts(server.address())) return;
  const Take take =
      std::move(play_taped(profile, server.address(), std::array{after_a_check(finding.scenario)}, deadline)[0]);
  if (!accepts(server.address())) finding.script = reproducing_script(profile, finding, take, before[1]);
}

}  // namespace

void add_exhibits(RunResult& run, const Profile& profile, const Address& address, OwnServer* own, Time deadline) try {
  constexpr std::size_t most = 24;
  // No message shows these.
  const RuleSet unscriptable{"server.stall", "flow.slow-reader"};
  std::vector<Finding*> living;
  std::vector<Finding*> deaths;
  for (Finding& finding : run.findings) {
    if (finding.reproducible && finding.cause.empty() && !finding.scenario.load &&
        !unscriptable.contains(finding.rule) && living.size() + deaths.size() < most)
      (finding.rule == "server.alive" ? deaths : living).push_back(&finding);
  }
  std::vector<Scenario> scenarios;
  for (const Finding* finding : living) {
    scenarios.push_back(control_of(profile, *finding));
    scenarios.insert(scenarios.end(), 2, after_a_check(finding->scenario));
  }
  if (!living.empty() && own != nullptr && (profile.shared_world || !accepts(own->address()))) own->restart();
  const std::vector<Take> takes = play_taped(profile, own == nullptr ? address : own->address(), scenarios, deadline);
  for (std::size_t at = 0; Finding * finding : living) {
    keep_control(*finding, scenarios[at], takes[at].result);
    if (shows(takes[at + 1], *finding) && shows(takes[at + 2], *finding))
      finding->script = reproducing_script(profile, *finding, takes[at + 1], takes[at + 2]);
    at += 3;
  }
  for (Finding* finding : deaths) {
    if (own != nullptr && !stopping() && live_time() < deadline) exhibit_death(*finding, profile, *own, deadline);
  }
  const auto is_bare = [](const Finding& finding) { return finding.cause.empty() && finding.script.empty(); };
  if (const auto bare = std::ranges::count_if(run.findings, is_bare); bare > 0)
    run.notes.push_back(
        std::to_string(bare) + " of the findings have no script, as " +
        (stopping() || live_time() >= deadline ? "the run ended first" : "none could show them (see docs/ci.md)"));
} catch (const UsageError& error) {
  run.notes.push_back(std::string("some findings have no control or script, as the server did not start again: ") +
                      error.what());
}

}  // namespace foulplay
