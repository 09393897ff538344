#include "harness/campaign/check.hpp"

#include <fmt/format.h>

#include "harness/campaign/guesses.hpp"
#include "harness/campaign/pointer_watch.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

// From the first line that the step before it does not have too.
std::vector<TranscriptLine> own_part(const PlayResult& result, std::size_t first_step) {
  const auto start =
      std::ranges::find_if(result.transcript, [&](const TranscriptLine& line) { return line.step >= first_step; });
  return {start, result.transcript.end()};
}

}  // namespace

std::string why_twin_failed(const Profile& profile, const Command& command, const PlayResult& result) {
  if (!result.broke_off.empty()) return result.broke_off;
  if (!result.played) return "the server was gone before it was played";
  if (result.succeeded.contains(command.name) || result.outlived.contains(command.name)) return "";
  const std::string place = fmt::format("{}:{}: ", profile.file, command.line);
  if (const auto refusal = result.refused.find(command.name); refusal != result.refused.end())
    return place + "it was refused (" + refusal->second +
           "); give its slots an `example` or a `where`, or give it a `setup`";
  if (!result.unsendable.empty()) return place + "it could not be written: " + result.unsendable;
  if (result.skipped_steps)
    return place +
           "a fresh match shows nothing for one of its slots; see `at`, `id`, `owner` and `from`, or give it a `setup`";
  if (std::ranges::count(result.findings, Rule("ack.answered"), &Finding::rule) > 0)
    return place + "no message that [reply] can read answered it";
  if (profile.reply.accepted && command.is_conditional())
    return place + "its `requires` did not hold, or the connection ended; give it a `setup`";
  if (profile.reply.accepted) return place + "the connection ended before it was answered";
  if (command.accepted || command.announced)
    return place +
           "nothing matched its `accepted` or `announced`, and nothing changed; if it needs other commands first, give "
           "it a `setup`";
  return place +
         "nothing that the profile watches changed, and no reply says that it was accepted; give it `accepted` or "
         "`announced`, or `evidence = \"none\"`";
}

std::string why_workflow_failed(const Profile& profile, const Workflow& workflow, const PlayResult& result) {
  if (!result.broke_off.empty()) return result.broke_off;
  for (const Workflow::Move& move : workflow.moves) {
    const std::string& name = move.call.command;
    const std::string place = fmt::format("{}:{}: its {} ", profile.file, workflow.line, name);
    if (result.refused.contains(name)) return place + "was refused (" + result.refused.at(name) + ')';
    if (!result.succeeded.contains(name) && !result.outlived.contains(name))
      return place + "had nothing to name, or nothing showed that it was obeyed";
  }
  return "";
}

std::vector<CheckedStep> check_profile(const Profile& profile, Runner& runner, RunResult& run) {
  std::vector<CheckedStep> steps;
  const auto add = [&](std::string name, std::string failure, const PlayResult& result, std::size_t first_step) {
    RunResult shown{.problem = std::move(failure), .findings = {{.transcript = own_part(result, first_step)}}};
    shown.redact(result.secrets);
    steps.push_back({std::move(name), std::move(shown.problem), std::move(shown.findings.front().transcript),
                     !result.broke_off.empty()});
  };
  PointerWatch pointers(profile);
  const PlayResult joined = runner.play(profile, std::array{Scenario{}}, pointers.overhearing()).front();
  add("join", joined.broke_off, joined, 0);

  std::vector<Scenario> scenarios;
  for (const Command& command : profile.commands) {
    if (joined.broke_off.empty())
      scenarios
          .emplace_back(staged_for(profile, command, set_up(command) + Steps{check(), send({command.name}), check()}))
          .title = command.name;
  }
  for (const Workflow& workflow : profile.workflows) {
    if (joined.broke_off.empty()) scenarios.push_back(legal_way_through(profile, workflow));
  }
  if (joined.broke_off.empty()) std::ranges::move(tour_of_phases(profile), std::back_inserter(scenarios));
  if (profile.reconnects && joined.broke_off.empty())
    scenarios.push_back({"reconnect", 2, 1, {check(), act(Action::reconnect), check()}});
  const std::vector<PlayResult> results = runner.play(profile, scenarios, pointers.overhearing());
  for (std::size_t index = 0; index < results.size(); ++index) {
    const PlayResult& result = results[index];
    const std::size_t workflow = index - profile.commands.size();
    const bool is_workflow = index >= profile.commands.size() && workflow < profile.workflows.size();
    add(scenarios[index].title,
        index < profile.commands.size() ? why_twin_failed(profile, profile.commands[index], result)
        : is_workflow                   ? why_workflow_failed(profile, profile.workflows[workflow], result)
                                        : result.broke_off,
        result, result.broke_off.empty() && !is_workflow ? scenarios[index].steps.size() - 2 : 0);
    steps.back().was_only_sent = index < profile.commands.size() && !result.succeeded.contains(scenarios[index].title);
    RunResult found;
    gather(found, result, scenarios[index]);
    found.redact(result.secrets);
    // In legal play, a finding is as likely the profile's fault as the server's. A review decides.
    for (const Finding& finding : found.findings) {
      if (!guesses_behind(profile, finding.rule, finding.command).empty()) continue;
      const std::string note =
          fmt::format("legal play breaks {}: expected {}; seen: {}", finding.rule, finding.expected, finding.seen);
      if (std::ranges::count(run.notes, note) == 0 && run.notes.size() < 8) run.notes.push_back(note);
    }
  }
  PlayResult all = {{.secrets = joined.secrets}};
  for (const PlayResult& result : results)
    all.secrets.insert(all.secrets.end(), result.secrets.begin(), result.secrets.end());
  // They come first, as one may be why a command failed.
  for (const PointerWatch::Miss& miss : pointers.misses()) {
    if (!joined.broke_off.empty() && !miss.pointer->essential()) continue;
    add("pointer", miss.error, all, 0);
    std::rotate(steps.begin() + 1, steps.end() - 1, steps.end());
  }
  const auto failed = std::ranges::find_if(steps, [](const CheckedStep& step) { return !step.failure.empty(); });
  if (failed != steps.end()) run.problem = failed->name + ": " + failed->failure;
  return steps;
}

}  // namespace foulplay
