#include "harness/cli/subcommands.hpp"
#include "load/swarm.hpp"

namespace foulplay {

ExitCode run_load(const JobFlags& job_flags, const LoadFlags& flags) {
  const SwarmPlan plan{flags.bots, from_ms(duration_flag_ms("--duration", flags.duration)), flags.rate, job_flags.seed};
  Job job(job_flags);
  return job.finish(run_swarm(job.profile(), job.address(), plan));
}

}  // namespace foulplay
