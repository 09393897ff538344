#include "load/capacity.hpp"

#include <fmt/core.h>

#include "harness/cli/swarm_flags.hpp"

namespace foulplay {

ExitCode run_capacity(const JobFlags& job_flags, const CapacityFlags& flags) {
  const Time warm_up = flags.warm_up.empty() ? 0 : from_ms(duration_flag_ms("--warm-up", flags.warm_up));
  Job job(job_flags);
  WatchedSwarm swarm(job, flags.load);
  job.address();
  if (stopping()) return job.finish({.job = "capacity"});
  bool first = true;
  const auto try_with = [&](int bots) {
    const SwarmPlan plan = plan_from(flags.load, bots, job_flags.seed);
    // The matches of the last trial would linger, and weigh on this one.
    if (!std::exchange(first, false) && job.own_server() != nullptr) job.own_server()->restart();
    if (warm_up > 0) {
      SwarmPlan rehearsal = plan;
      rehearsal.stages.front().duration = warm_up;
      swarm.run(rehearsal, run_swarm);
    }
    RunResult trial = swarm.run(plan, run_swarm);
    clear_status();
    fmt::print(stderr, "{} players: p99 {:.1f} ms, {} errors\n", bots,
               trial.figures.at("latency_ms").at("p99").as_double(), text_of(trial.figures.at("errors")));
    return trial;
  };
  return job.finish(
      find_capacity({flags.load.bots, flags.most, flags.players, flags.headroom, flags.trials}, try_with));
}

}  // namespace foulplay
