#include <fmt/core.h>

#include "fuzz/campaign/campaign.hpp"
#include "harness/cli/job.hpp"
#include "harness/model/files.hpp"
#include "harness/transport/live_time.hpp"
#include "reports/wording.hpp"

namespace foulplay {
namespace {

CampaignPlan plan_from(const JobFlags& job_flags, const FuzzFlags& flags) {
  if (!flags.live && job_flags.names_a_server())
    throw UsageError("--url and --spawn need --live; without it, fuzzing is in-process");
  CampaignPlan plan{.target = flags.target,
                    .flaw = job_flags.flaw,
                    .time_ms = duration_flag_ms("--time", flags.time),
                    .seed = job_flags.seed,
                    .jobs = flags.jobs,
                    .fresh = flags.fresh,
                    .until = rule_named(flags.until),
                    .runs = flags.runs,
                    .crashes = std::filesystem::path(job_flags.out) / "findings"};
  if (!flags.until.empty() && !plan.until) throw UsageError("--until: no rule is called " + flags.until);
  if (flags.coverage) plan.coverage = std::filesystem::path(job_flags.out) / "coverage.json";
  if (!flags.corpus.empty())
    plan.corpus = flags.corpus / (flags.live ? "live" : std::filesystem::path(flags.target).filename());
  return plan;
}

}  // namespace

ExitCode run_fuzz(const JobFlags& job_flags, const FuzzFlags& flags) {
  CampaignPlan plan = plan_from(job_flags, flags);
  Job job(job_flags);
  if (const Dialect& dialect = job.profile().dialect; !flags.live && (dialect.adapter || dialect.schema))
    throw UsageError("a profile with an adapter or Protobuf is fuzzed with --live");

  plan.watch = [&](RunResult& so_far, std::int64_t elapsed_ms) {
    // At once, so that even a kill loses none.
    job.save_findings(so_far);
    Job::show_progress(fmt::format("{} findings; seconds of fuzzing", so_far.findings.size()),
                       std::min(elapsed_ms, plan.time_ms) / 1000, plan.time_ms / 1000);
    return !stopping();
  };
  if (!flags.live)
    return job.finish(run_campaign(job.profile(), plan), flags.target == "match" || flags.target == "envelope"
                                                             ? " --in-process"
                                                             : " --in-process --target " + shell_word(flags.target));
  // For confirming what the last batch finds.
  constexpr Time overtime = from_ms(30'000);
  plan.deadline = live_time() + from_ms(plan.time_ms) + overtime;
  LiveRunner runner = job.live_runner({.deadline = plan.deadline});
  return job.finish(run_live_campaign(job.profile(), runner, plan));
}

}  // namespace foulplay
