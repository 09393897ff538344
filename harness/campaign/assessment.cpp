#include "harness/campaign/assessment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/campaign/calibration.hpp"
#include "harness/campaign/check.hpp"
#include "harness/campaign/confirm.hpp"
#include "harness/campaign/exoneration.hpp"
#include "harness/campaign/guesses.hpp"
#include "harness/campaign/sifting.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/generate/controls.hpp"
#include "harness/generate/script.hpp"
#include "harness/model/stop.hpp"
#include "harness/transport/live_time.hpp"

namespace foulplay {
namespace {

// The rules that cannot be judged without the pointer, where it is not all that read the state.
RuleSet rules_resting_on(const ProfilePointer& pointer) {
  using enum ProfilePointer::Use;
  if (pointer.use == secrecy) return {"view.hidden"};
  if (pointer.use == range) return {"input.relay"};
  return pointer.use == reason ? RuleSet{"refusal.reason", "view.existence"}
                               : RuleSet{"command.effect", "order.selection", "order.coalesce"};
}

}  // namespace

Assessment::Assessment(std::string job, const Profile& profile, Runner& runner, const ReviewOptions& options)
    : run{.job = std::move(job)}, unlearnt_(profile), profile_(profile), options_(options), watchful_(runner) {}

bool Assessment::is_out_of_time() const { return stopping() || live_time() >= options_.deadline; }

bool Assessment::begin() {
  run.problem = watchful_.try_joining(profile_, pointers_.overhearing()).broke_off;
  joined_ = run.problem.empty();
  const std::vector<PlayResult> twins = joined_ ? play_twins() : std::vector<PlayResult>();
  if (is_out_of_time()) run.cut_short(why_cut_short());
  if (run.problem.empty()) {
    Calibration calibration = calibrate(profile_, twins);
    profile_.shown_fields = pointers_.fields();
    profile_.shown_words = pointers_.words();
    // They go into saved scenarios.
    for (auto& [field, words] : profile_.shown_words) {
      for (const std::string& secret : watchful_.secrets()) words.erase(secret);
    }
    run.notes = std::move(calibration.notes);
    shortfall_ = std::move(calibration.failure);
    unplayable_ = std::move(calibration.unplayable);
    const std::string& cause = twins.front().broke_off;
    if (!calibration.any_worked)
      run.problem = "no command succeeded" + (cause.empty() ? ", so a refusal would prove nothing" : ": " + cause);
    if (const auto misses = pointers_.misses(); !misses.empty() && misses.front().pointer->essential())
      run.problem = misses.front().error;
  }
  if (run.problem.empty()) play_workflows();
  if (!run.problem.empty()) run.findings.clear();
  return run.problem.empty();
}

std::vector<PlayResult> Assessment::play_twins() {
  std::vector<Scenario> twins;
  for (Probe& twin : derive_twins(profile_)) twins.emplace_back(std::move(twin.scenario)).seed = options_.seed;
  std::vector<PlayResult> results = play("playing each command legally", twins, never, Batch::Setting::alone);
  // A deal or a hiccup may be to blame, or what another twin has used up in a shared world.
  std::vector<std::size_t> failed;
  std::vector<Scenario> again;
  for (std::size_t index = 0; index < twins.size(); ++index) {
    if (why_twin_failed(profile_, profile_.commands[index], results[index]).empty()) continue;
    failed.push_back(index);
    again.push_back(twins[index]);
  }
  if (failed.size() == twins.size()) return results;
  for (std::size_t nth = 0; PlayResult & result : play("trying again", again, never, Batch::Setting::afresh))
    results[failed[nth++]] = std::move(result);
  return results;
}

void Assessment::play_workflows() {
  std::vector<Scenario> ways;
  ways.reserve(profile_.workflows.size());
  for (const Workflow& workflow : profile_.workflows) ways.push_back(legal_way_through(profile_, workflow));
  if (ways.empty()) return;
  const std::vector<PlayResult> results = play("playing each workflow legally", ways, never, Batch::Setting::alone);
  for (std::size_t index = 0; const Workflow& workflow : profile_.workflows) {
    std::string cause = why_workflow_failed(profile_, workflow, results[index]);
    if (!cause.empty())
      cause = why_workflow_failed(profile_, workflow,
                                  play("trying again", {&ways[index], 1}, never, Batch::Setting::afresh).front());
    ++index;
    if (cause.empty() || is_out_of_time()) continue;
    const std::string text =
        fmt::format("a legal {} did not work, so the attacks on it prove nothing: {}", workflow.name, cause);
    shortfall_.empty() ? static_cast<void>(shortfall_ = text) : run.notes.push_back(text);
  }
}

std::vector<PlayResult> Assessment::play(std::string_view stage, std::span<const Scenario> scenarios, Time deadline,
                                         Batch::Setting setting, std::span<const std::size_t> order) {
  const auto index_at = [&](std::size_t nth) { return order.empty() ? nth : order[nth]; };
  std::vector<Scenario> queue;
  queue.reserve(scenarios.size());
  for (std::size_t nth = 0; nth < scenarios.size(); ++nth) queue.push_back(scenarios[index_at(nth)]);
  std::size_t done = 0;
  const auto progress = [&](const PlayResult&) {
    if (options_.progress) options_.progress(stage, std::min(++done, queue.size()), queue.size());
  };
  std::vector<PlayResult> results(scenarios.size());
  for (std::size_t nth = 0;
       PlayResult & result : runner_.play(
           profile_, queue, pointers_.overhearing({.progress = progress, .deadline = deadline, .setting = setting})))
    results[index_at(nth++)] = std::move(result);
  for (std::size_t index = 0; index < scenarios.size(); ++index) gather(run, results[index], scenarios[index]);
  return results;
}

// A command that takes anyone's entities does so whatever else the message says.
void Assessment::drop_echoes() {
  std::map<std::string, Rule> unguarded;
  for (const Finding& finding : run.findings) {
    if (finding.rule == "seat.ownership") unguarded[finding.command] = finding.rule;
    if (finding.rule == "seat.friendly-fire") unguarded.emplace(finding.command, finding.rule);
  }
  std::erase_if(run.findings, [&](const Finding& finding) {
    const auto cause = unguarded.find(finding.command);
    if (cause == unguarded.end() ||
        (finding.rule != "seat.identity" && (finding.rule != "input.type" || cause->second != "seat.ownership")))
      return false;
    doubts.try_emplace(finding.rule, fmt::format("{} cannot be judged until its {} finding is mended", finding.command,
                                                 cause->second));
    return true;
  });
}

// Whether legal play in many matches at once changes something, again, that no command of that match explains.
bool Assessment::matches_interfere() {
  if (!interfere_) {
    std::vector<Scenario> twins;
    for (Probe& twin : derive_twins(unlearnt_)) twins.push_back(std::move(twin.scenario));
    interfere_ = std::ranges::any_of(runner_.play(unlearnt_, twins, {}), [](const PlayResult& result) {
      return std::ranges::count(result.findings, Rule("state.unexplained"), &Finding::rule) > 0;
    });
  }
  return *interfere_;
}

// A change that came once, and with none of so many more replays of its foul, was not that foul's doing. On a busy
// machine, a view can be late for its checkpoint.
bool Assessment::was_a_coincidence(const Finding& finding) {
  constexpr std::size_t replays = 6;
  if ((finding.harm.empty() && !info(finding.rule).rests_on_a_view) || finding.reproducible) return false;
  return std::ranges::all_of(runner_.play(unlearnt_, std::vector(replays, up_to(finding.scenario, finding.step)),
                                          {.setting = Batch::Setting::afresh}),
                             [&](const PlayResult& result) {
                               return result.played && result.broke_off.empty() &&
                                      std::ranges::count(result.findings, finding.signature(), &Finding::signature) ==
                                          0;
                             });
}

void Assessment::confirm() {
  constexpr int shrinking_passes = 4;
  drop_echoes();
  std::vector<Finding> fresh;
  for (Finding& finding : std::exchange(run.findings, {}))
    (confirmed_.contains(finding.signature()) ? run.findings : fresh).push_back(std::move(finding));
  if (fresh.empty()) return;
  if (options_.progress) options_.progress("confirming findings", 0, fresh.size());
  // With the profile as it was given, as `foulplay replay` will have it.
  for (const Finding& finding : exonerate(fresh, runner_.knowing_drifts(unlearnt_), runner_)) {
    doubts[finding.rule] = fmt::format(
        R"(undecided, as this comes without the foul too: {} ({}); if an earlier command sets it going, give that one `spreads = ["{}"]`)",
        finding.seen, finding.scenario.title, fmt::join(finding.harm, R"(", ")"));
  }
  const Time shrink_until = live_time() + (options_.deadline - live_time()) / 4;
  for (Finding& finding : confirm_and_shrink(fresh, unlearnt_, runner_, shrinking_passes, shrink_until)) {
    if (finding.rule == "state.unexplained" && !profile_.shared_world && matches_interfere()) {
      finding.seen += " (only while other matches are played, so they share state)";
      finding.reproducible = false;
      fresh.push_back(std::move(finding));
      continue;
    }
    if (was_a_coincidence(finding)) {
      const Lead lead{
          finding.command.empty() ? "a match" : finding.command,
          fmt::format("seemed to break {} once, and in none of its replays: {}", finding.rule, finding.seen),
          finding.sent};
      gather(run, {.leads = {lead}}, finding.scenario);
      continue;
    }
    const std::string_view why = server_is_gone()   ? "the server died before it could be confirmed"
                                 : is_out_of_time() ? "the run ended before it could be confirmed"
                                                    : "not again on a fresh match";
    (server_is_gone() || is_out_of_time() ? doubts : flukes)[finding.rule] =
        fmt::format("seen once, but {}: {} ({})", why, finding.seen, finding.scenario.title);
  }
  for (Finding& finding : fresh) {
    confirmed_.insert(finding.signature());
    run.findings.push_back(std::move(finding));
  }
}

void Assessment::follow_up(std::span<const Probe> dead_ends, Time deadline) {
  std::vector<Scenario> aftermaths;
  for (const Finding& finding : run.findings) {
    if (options_.rules.contains("server.alive") && took_a_bad_value(finding) &&
        followed_.insert(finding.signature()).second)
      aftermaths.push_back(aftermath_of(finding, profile_));
  }
  // Only for deaths: whatever else goes wrong in them is that finding's doing.
  watchful_.play(profile_, aftermaths, {.deadline = deadline});
  for (const Lead& lead : trace_dead_ends(dead_ends, profile_, watchful_)) gather(run, {.leads = {lead}}, {lead.probe});
}

void Assessment::seek_stalls(Time deadline) {
  const auto progress = [this](std::size_t done, std::size_t total) {
    if (options_.progress) options_.progress("timing costly values", done, total);
  };
  // Only deaths count in the sifting: whatever else such values break is for other probes to find.
  const std::vector<Scenario> suspects = likely_stalls(profile_, watchful_, deadline, progress);
  play("confirming stalls", suspects, deadline, Batch::Setting::alone);
  confirm();
}

void Assessment::judge_pointers() {
  const auto matters = [&](const PointerWatch::Miss& miss) {
    const RuleSet rules = rules_resting_on(*miss.pointer);
    return miss.pointer->use <= ProfilePointer::Use::content || miss.pointer->use == ProfilePointer::Use::reason ||
           std::ranges::any_of(rules, [&](Rule rule) { return options_.rules.contains(rule); });
  };
  if (std::ranges::any_of(pointers_.misses(), matters))
    watchful_.play(profile_, tour_of_phases(profile_), pointers_.overhearing());
  bool first = true;
  for (const PointerWatch::Miss& miss : pointers_.misses()) {
    if (!matters(miss)) continue;
    if (std::exchange(first, false) && !shortfall_.empty()) run.notes.push_back(std::exchange(shortfall_, ""));
    shortfall_.empty() ? static_cast<void>(shortfall_ = miss.error) : run.notes.push_back(miss.error);
    const RuleSet blind = rules_resting_on(*miss.pointer);
    for (const Rule rule : blind) doubts[rule] = miss.error;
    // An effect that cannot be read is always missing.
    if (blind.contains("command.effect"))
      std::erase_if(run.findings, [&](const Finding& finding) { return blind.contains(finding.rule); });
  }
}

void Assessment::judge_drifts() {
  Fields learnt = runner_.drifts();
  for (const std::string& field : profile_.state.drifts) {
    if (!unlearnt_.state.drifts.contains(field)) learnt.insert(field);
  }
  doubts.insert(runner_.doubts().begin(), runner_.doubts().end());
  note_drifts(unlearnt_, std::move(learnt), run, doubts);
}

bool Assessment::has_findings() const {
  return !watchful_.deaths().empty() || std::ranges::any_of(run.findings, [this](const Finding& finding) {
    return guesses_behind(profile_, finding.rule, finding.command).empty();
  });
}

const std::vector<Finding>& Assessment::findings_so_far() {
  // Redacting takes longer with every match that has been played.
  const std::size_t news = confirmed_.size() + watchful_.deaths().size();
  if (std::exchange(news_redacted_, news) == news) return redacted_.findings;
  redacted_.findings = run.findings;
  redacted_.findings.insert(redacted_.findings.end(), watchful_.deaths().begin(), watchful_.deaths().end());
  redacted_.redact(watchful_.secrets());
  return redacted_.findings;
}

RunResult Assessment::conclude(RuleSet reported) {
  if (joined_) watchful_.linger(profile_);
  if (run.problem.empty() && !server_is_gone()) judge_pointers();
  judge_drifts();
  run.findings.insert(run.findings.end(), watchful_.deaths().begin(), watchful_.deaths().end());
  if (!watchful_.deaths().empty()) reported.insert("server.alive");
  if (!run.problem.empty() && !run.partial) run.evidence.clear();
  if (!shortfall_.empty())
    run.problem.empty() ? static_cast<void>(run.problem = shortfall_) : run.notes.push_back(shortfall_);
  doubts.merge(flukes);
  pass_verdicts(run, profile_, reported, runner_.mode(), doubts, Verdict::inconclusive);
  run.redact(watchful_.secrets());
  return std::move(run);
}

}  // namespace foulplay
