#include <fmt/core.h>

#include "fuzz/campaign/campaign.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/model/files.hpp"

namespace foulplay {

ExitCode run_fuzz(const JobFlags& job_flags, const FuzzFlags& flags) {
  if (!job_flags.url.empty() || !job_flags.profile.empty())
    throw UsageError("fuzz runs the reference target's core in-process, so it takes no --url or --profile");
  CampaignPlan plan{.target = "envelope",
                    .flaw = job_flags.flaw,
                    .time_ms = duration_flag_ms("--time", flags.time),
                    .seed = job_flags.seed};
  Job job(job_flags);
  plan.progress = [&](const Journal& /*journal*/, std::int64_t elapsed_ms) {
    job.show_progress("seconds of fuzzing", std::min(elapsed_ms, plan.time_ms) / 1000, plan.time_ms / 1000);
  };
  return job.finish(run_campaign(job.profile(), plan));
}

}  // namespace foulplay
