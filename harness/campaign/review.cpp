#include "harness/campaign/review.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/campaign/check.hpp"
#include "harness/campaign/confirm.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/campaign/watchful_runner.hpp"
#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

constexpr int attempts = 3;
constexpr int shrinking_passes = 4;

bool served_its_purpose(const Probe& probe, const PlayResult& result) {
  if (!result.played || !result.broke_off.empty()) return false;
  return probe.optional || std::ranges::count(result.findings, probe.rule, &Finding::rule) > 0 ||
         std::ranges::any_of(result.evidence, [&](const auto& entry) { return entry.first.rule == probe.rule; });
}

template <class Test>
std::vector<Probe> take_out(std::vector<Probe>& probes, Test test) {
  std::vector<Probe> out;
  std::ranges::copy_if(probes, std::back_inserter(out), test);
  std::erase_if(probes, std::ref(test));
  return out;
}

// The cases that a lost seat left unplayed, for a match of their own.
std::optional<Probe> remainder_of(Probe probe, const PlayResult& result) {
  Steps& steps = probe.scenario.steps;
  if (!probe.preamble || result.seat_lost_at <= probe.preamble || *result.seat_lost_at + 2 >= steps.size())
    return std::nullopt;
  steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(*probe.preamble),
              steps.begin() + static_cast<std::ptrdiff_t>(*result.seat_lost_at));
  probe.optional = true;
  return probe;
}

std::string why_untested(const Probe& probe, const PlayResult& result) {
  if (!result.played) return "the server died before it was tested";
  std::string cause = "it put nothing to the test";
  if (const auto refusal = result.refused.find(probe.command); !result.broke_off.empty()) {
    cause = result.broke_off;
  } else if (refusal != result.refused.end() && !result.succeeded.contains(probe.command)) {
    cause = "its legal twin was refused: " + refusal->second;
  } else if (result.skipped_steps) {
    cause = "a fresh match does not have the entities that it needs";
  }
  return fmt::format("{} ({})", probe.scenario.title, cause);
}

class Review {
 public:
  Review(Profile profile, Runner& runner, const ReviewOptions& options)
      : profile_(std::move(profile)), runner_(runner), options_(options) {}

  RunResult explore(const NextBatch& next) {
    run_.job = "fuzz";
    std::vector<Scenario> batch;
    std::vector<PlayResult> results;
    for (bool going = begin(); going && !runner_.given_up() && !(batch = next(run_, batch, results)).empty();) {
      results = runner_.play(profile_, batch, {});
      for (std::size_t index = 0; index < batch.size(); ++index) gather(run_, results[index], batch[index]);
      confirm();
    }
    // A fuzzer makes millions of timings, and one that never comes back is no ground for failing a night's run.
    for (const auto& [rule, doubt] : std::exchange(doubts_, {}))
      run_.notes.push_back(fmt::format("{}: {}", rule, doubt));
    return conclude(rules_touched(run_));
  }

  RunResult run() {
    begin();
    if (joined_) {
      std::vector<Probe> probes = derive_probes(profile_, options_.rules, runner_.mode());
      std::erase_if(probes, [&](const Probe& probe) { return unplayable_.contains(probe.command); });
      std::vector<Probe> deadly = take_out(probes, &Probe::deadly);
      if (run_.problem.empty()) {
        std::vector<Probe> ill_formed = take_out(probes, [](const Probe& each) {
          return std::ranges::any_of(each.scenario.steps, [](const Step& step) { return !step.edits.empty(); });
        });
        // Each group's findings are confirmed before the next, which is likelier to kill the server, is played.
        probe("probing", std::move(probes));
        probe("probing with ill-formed messages", std::move(ill_formed));
        probe("probing with what may kill it", std::move(deadly));
      } else if (options_.rules.contains("server.alive")) {
        // A refusal proves nothing where nothing succeeds, but a death still does.
        play_all("probing with what may kill it", deadly);
        run_.findings.clear();
      }
    }
    RuleSet reported = options_.rules;
    std::erase_if(reported, [](Rule rule) { return info(rule).bare; });
    return conclude(reported);
  }

 private:
  // Returns whether there is any point in going on.
  bool begin() {
    run_.problem = runner_.trouble_joining(profile_);
    joined_ = run_.problem.empty();
    if (joined_) calibrate();
    return run_.problem.empty();
  }

  RunResult conclude(RuleSet reported) {
    run_.findings.insert(run_.findings.end(), runner_.deaths().begin(), runner_.deaths().end());
    if (!runner_.deaths().empty()) reported.insert("server.alive");
    if (!run_.problem.empty()) run_.evidence.clear();
    pass_verdicts(run_, profile_, reported, runner_.mode(), doubts_, Verdict::inconclusive);
    run_.redact(runner_.secrets());
    return std::move(run_);
  }

  std::vector<PlayResult> play_all(std::string_view stage, std::vector<Probe>& probes) {
    std::vector<Scenario> scenarios;
    for (Probe& probe : probes) {
      probe.scenario.seed = options_.seed;
      scenarios.push_back(probe.scenario);
    }
    std::size_t done = 0;
    std::vector<PlayResult> results = runner_.play(profile_, scenarios, [&](const PlayResult&) {
      if (options_.progress) options_.progress(stage, std::min(++done, probes.size()), probes.size());
    });
    for (std::size_t index = 0; index < probes.size(); ++index) gather(run_, results[index], scenarios[index]);
    return results;
  }

  void probe(std::string_view stage, std::vector<Probe> probes) {
    for (; !probes.empty(); probes = std::exchange(remainders_, {})) {
      for (int attempt = 0; attempt < attempts && !probes.empty(); ++attempt)
        play(attempt == 0 ? stage : "trying again", probes, attempt + 1 == attempts);
    }
    confirm();
  }

  // Leaves in `probes` those that are worth another try.
  void play(std::string_view stage, std::vector<Probe>& probes, bool last_try) {
    const std::vector<PlayResult> results = play_all(stage, probes);
    std::vector<Probe> again;
    for (std::size_t index = 0; index < probes.size(); ++index) {
      Probe& probe = probes[index];
      if (auto rest = remainder_of(probe, results[index])) {
        remainders_.push_back(std::move(*rest));
        continue;
      }
      if (served_its_purpose(probe, results[index]) ||
          std::ranges::count(run_.findings, probe.rule, &Finding::rule) > 0)
        continue;
      if (last_try || !results[index].played) {
        doubts_.try_emplace(probe.rule, why_untested(probe, results[index]));
      } else {
        again.push_back(std::move(probe));
      }
    }
    probes = std::move(again);
  }

  // Whatever changes in legal play without the profile saying so must not be blamed on a foul later.
  void calibrate() {
    std::vector<Probe> twins = derive_twins(profile_);
    const std::vector<PlayResult> results = play_all("playing each command legally", twins);
    unlearnt_ = profile_;
    bool any_succeeded = false;
    for (std::size_t index = 0; index < twins.size(); ++index) {
      const PlayResult& result = results[index];
      Command& command = profile_.commands[index];
      any_succeeded |= !result.succeeded.empty() || !result.outlived.empty();
      const std::string failure = why_twin_failed(profile_, command, result);
      command.twin = !failure.empty() ? Command::Twin::failed
                     : command.unseen ? Command::Twin::untried
                                      : Command::Twin::worked;
      if (!failure.empty())
        run_.notes.push_back(
            fmt::format("a legal {} did not work, so its fouls prove less: {}", command.name, failure));
      if (!failure.empty() && !result.broke_off.empty() && profile_.has_rooms()) unplayable_.insert(command.name);
      if (const auto phase = result.leads_to.find(command.name); phase != result.leads_to.end())
        command.leads_to = phase->second;
      if (const auto moved = result.moves.find(command.name); moved != result.moves.end())
        command.moves = moved->second;
      for (const auto& [name, fields] : result.touches)
        profile_.commands[profile_.command_index(name)].touches.insert(fields.begin(), fields.end());
      for (const auto& [name, fields] : result.side_effects) learn(name, fields);
    }
    if (any_succeeded) return;
    const std::string& cause = results.front().broke_off;
    run_.problem = "no command succeeded" + (cause.empty() ? ", so a refusal would prove nothing" : ": " + cause);
    run_.findings.clear();
  }

  void learn(const std::string& command, const Fields& fields) {
    Fields& known =
        command.empty() ? profile_.state.drifts : profile_.commands[profile_.command_index(command)].spreads;
    const std::size_t before = known.size();
    known.insert(fields.begin(), fields.end());
    if (known.size() == before) return;
    run_.notes.push_back(fmt::format("not compared{}: {}, which changed in legal play",
                                     command.empty() ? "" : " after a " + command, fmt::join(fields, ", ")));
  }

  // A command that takes anyone's entities does so whatever else the message says.
  void drop_echoes() {
    std::map<std::string, Rule> unguarded;
    for (const Finding& finding : run_.findings) {
      if (finding.rule == "seat.ownership") unguarded[finding.command] = finding.rule;
      if (finding.rule == "seat.friendly-fire") unguarded.emplace(finding.command, finding.rule);
    }
    std::erase_if(run_.findings, [&](const Finding& finding) {
      const auto cause = unguarded.find(finding.command);
      if (cause == unguarded.end() ||
          (finding.rule != "seat.identity" && (finding.rule != "input.type" || cause->second != "seat.ownership")))
        return false;
      doubts_.try_emplace(finding.rule, fmt::format("{} cannot be judged until its {} finding is mended",
                                                    finding.command, cause->second));
      return true;
    });
  }

  // Whether legal play in many matches at once changes something, again, that no command of that match explains.
  bool matches_interfere() {
    if (!interfere_) {
      std::vector<Scenario> twins;
      for (Probe& twin : derive_twins(unlearnt_)) twins.push_back(std::move(twin.scenario));
      interfere_ = std::ranges::any_of(runner_.play(unlearnt_, twins, {}), [](const PlayResult& result) {
        return std::ranges::count(result.findings, Rule("state.unexplained"), &Finding::rule) > 0;
      });
    }
    return *interfere_;
  }

  void confirm() {
    drop_echoes();
    std::vector<Finding> fresh;
    for (Finding& finding : std::exchange(run_.findings, {}))
      (confirmed_.contains(finding.signature()) ? run_.findings : fresh).push_back(std::move(finding));
    if (fresh.empty()) return;
    if (options_.progress) options_.progress("confirming findings", 0, fresh.size());
    // As `foulplay replay` will play it.
    for (Finding& finding : confirm_and_shrink(fresh, unlearnt_, runner_, shrinking_passes)) {
      if (finding.rule == "state.unexplained" && matches_interfere()) {
        finding.seen += " (only while other matches are played, so they share state)";
        fresh.push_back(std::move(finding));
        continue;
      }
      const std::string_view why =
          runner_.given_up() ? "the server died before it could be confirmed" : "not again on a fresh match";
      doubts_[finding.rule] = fmt::format("seen once, but {}: {} ({})", why, finding.seen, finding.scenario.title);
    }
    for (Finding& finding : fresh) {
      confirmed_.insert(finding.signature());
      run_.findings.push_back(std::move(finding));
    }
  }

  Profile profile_;
  Profile unlearnt_;
  WatchfulRunner runner_;
  const ReviewOptions& options_;
  RunResult run_{.job = "review"};
  std::map<Rule, std::string> doubts_;
  std::optional<bool> interfere_;
  bool joined_ = false;
  Fields unplayable_;  // The commands whose stage the script does not reach.
  std::vector<Probe> remainders_;
  Fields confirmed_;  // Signatures.
};

}  // namespace

RunResult review(Profile profile, Runner& runner, const ReviewOptions& options) {
  return Review(std::move(profile), runner, options).run();
}

RunResult explore(Profile profile, Runner& runner, const NextBatch& next) {
  return Review(std::move(profile), runner, {}).explore(next);
}

RunResult replay(const Profile& profile, Runner& runner, const Scenario& scenario) {
  WatchfulRunner watchful(runner);
  RunResult run{.job = "replay", .problem = watchful.trouble_joining(profile)};
  // A finding that hangs on timing may need more than one go.
  for (int attempt = 0; attempt < attempts && run.problem.empty() && run.findings.empty(); ++attempt) {
    const PlayResult result = watchful.play(profile, std::array{scenario}, {}).front();
    gather(run, result, scenario);
    run.findings.insert(run.findings.end(), watchful.deaths().begin(), watchful.deaths().end());
    run.problem = result.broke_off;
    if (result.skipped_steps && attempt == 0)
      run.notes.emplace_back("some steps were skipped: they name what this match does not have");
    if (std::ranges::none_of(scenario.steps, &Step::rush) || runner.mode() == Mode::in_process) break;
  }
  pass_verdicts(run, profile, rules_touched(run), runner.mode(), {}, Verdict::inconclusive);
  run.redact(watchful.secrets());
  return run;
}

}  // namespace foulplay
