#include "harness/campaign/review.hpp"

#include "harness/cli/job.hpp"
#include "harness/model/files.hpp"
#include "harness/transport/live_time.hpp"

namespace foulplay {
namespace {

// Each name is a rule's id, or a family such as "seat".
RuleSet rules_named(const std::vector<std::string>& names, std::string_view flag) {
  RuleSet rules;
  for (const std::string& name : names) {
    RuleSet matched;
    for (const RuleInfo& each : all_rules()) {
      if (each.id == name || each.id.starts_with(name + '.')) matched.insert(each.id);
    }
    if (matched.empty())
      throw UsageError(std::string(flag) + ": no rule is called " + name + "; `foulplay rules` lists them");
    rules.merge(matched);
  }
  return rules;
}

}  // namespace

ExitCode run_review(const JobFlags& job_flags, const ReviewFlags& flags) {
  RuleSet rules = flags.only.empty() ? every_rule() : rules_named(flags.only, "--only");
  for (const Rule skipped : rules_named(flags.skip, "--skip")) rules.erase(skipped);
  if (rules.empty()) throw UsageError("--only and --skip leave no rule");
  const Time deadline = live_time() + from_ms(duration_flag_ms("--time", flags.time));
  const bool bare = job_flags.profile.empty() && job_flags.names_a_server();
  Job job(job_flags, bare);
  if (bare) return job.finish(bare_review(job.bare_target(), {rules, job_flags.seed, Job::show_progress, deadline}));
  // Filling megabytes of backlog may take longer than all the rest of a review.
  constexpr int ms_for_a_backlog = 25'000;
  Profile profile = job.profile();
  auto& slow_reader = profile.promises.slow_reader;
  const bool hurried = flags.only.empty() && slow_reader && slow_reader->is_large();
  if (hurried) slow_reader->within_ms = std::min(slow_reader->within_ms, ms_for_a_backlog);
  // The rest is for the findings' controls and scripts.
  const Time verdicts_by = deadline - std::min((deadline - live_time()) / 10, from_ms(30'000));
  LiveRunner runner = job.live_runner({.rules = rules, .deadline = verdicts_by});
  RunResult run = review(profile, runner, {rules, job_flags.seed, Job::show_progress, verdicts_by, flags.fail_fast});
  const auto is_unfilled = [](const RuleResult& result) {
    return result.rule == "flow.slow-reader" && result.verdict == Verdict::inconclusive;
  };
  if (hurried && std::erase_if(run.rules, is_unfilled) > 0)
    run.notes.emplace_back(
        "flow.slow-reader was left out, as its backlog is slow to fill; run it with --only flow.slow-reader");
  job.exhibits_until = deadline;
  return job.finish(std::move(run));
}

}  // namespace foulplay
