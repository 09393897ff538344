#include <fmt/core.h>

#include <csignal>

#include "fuzz/campaign/campaign.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/model/files.hpp"
#include "reports/report.hpp"

namespace foulplay {
namespace {

volatile std::sig_atomic_t interrupted = 0;

// The first signal ends the campaign in good order, and a second ends the program.
void note_interruption(int signal) {
  interrupted = 1;
  std::signal(signal, SIG_DFL);
}

CampaignPlan plan_from(const JobFlags& job_flags, const FuzzFlags& flags) {
  if (!flags.live && !job_flags.url.empty()) throw UsageError("--url needs --live; without it, fuzzing is in-process");
  CampaignPlan plan{.target = flags.target,
                    .flaw = job_flags.flaw,
                    .time_ms = duration_flag_ms("--time", flags.time),
                    .seed = job_flags.seed,
                    .jobs = flags.jobs,
                    .fresh = flags.fresh,
                    .until = rule_named(flags.until),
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
  plan.watch = [&](RunResult& so_far, std::int64_t elapsed_ms) {
    // At once, so that even a kill loses none.
    job.save_findings(so_far);
    job.show_progress(fmt::format("{} findings; seconds of fuzzing", so_far.findings.size()),
                      std::min(elapsed_ms, plan.time_ms) / 1000, plan.time_ms / 1000);
    return interrupted == 0;
  };
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note_interruption);
  if (!flags.live)
    return job.finish(run_campaign(job.profile(), plan), flags.target == "match" || flags.target == "envelope"
                                                             ? " --in-process"
                                                             : " --in-process --target " + shell_word(flags.target));
  LiveRunner runner = job.live_runner(RuleSet().set());
  return job.finish(run_live_campaign(job.profile(), runner, plan));
}

}  // namespace foulplay
