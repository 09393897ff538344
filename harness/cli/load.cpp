#include <iomanip>
#include <sstream>

#include "harness/cli/shard.hpp"
#include "harness/cli/swarm_flags.hpp"
#include "harness/model/files.hpp"
#include "harness/transport/live_time.hpp"
#include "load/judged_swarm.hpp"

namespace foulplay {
namespace {

Time start_time(const std::string& text) {
  std::tm date{};
  std::istringstream stream(text);
  double seconds = 0;
  if (text.ends_with('Z') && stream >> std::get_time(&date, "%Y-%m-%dT%H:%M:%S")) {
    seconds = static_cast<double>(timegm(&date));
  } else if (!(stream >> seconds) || !stream.eof()) {
    throw UsageError("--start-at: expected a UTC time such as 2030-01-31T12:00:00Z, or seconds since 1970, not \"" +
                     text + '"');
  }
  const double wait =
      seconds - std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  if (wait < -60 || wait > 24 * 3600) throw UsageError("--start-at: it must be within the next day, and that is not");
  return live_time() + static_cast<Time>(wait * 1e6);
}

}  // namespace

ExitCode run_load(const JobFlags& job_flags, const LoadFlags& flags) {
  SwarmPlan plan = plan_from(flags, flags.bots, job_flags.seed);
  JobFlags own_flags = job_flags;
  const Shard shard = take_shard(flags.sharding, own_flags.out);
  plan.shard = shard.index;
  plan.shards = shard.count;
  if (plan.shards > 1 && (job_flags.url.empty() || !job_flags.spawn.empty()))
    throw UsageError("shards load one server, so they need --url and no --spawn");
  if (!flags.start_at.empty()) plan.start_at = start_time(flags.start_at);
  Job job(own_flags);
  // In a shared world, the bots would be in the probes' way.
  if (job.profile().shared_world && flags.probes > 0)
    throw UsageError("--probes: they need matches of their own, and this is a shared world");
  const bool probed =
      plan.duration() >= from_ms(10'000) && flags.refereed != 0 && plan.shards == 1 && !job.profile().shared_world;
  plan.probes = flags.probes.value_or(probed ? 2 : 0);
  WatchedSwarm swarm(job, flags);
  job.address();
  return job.finish(stopping() ? RunResult{.job = "load"} : swarm.run(plan, run_judged_swarm));
}

}  // namespace foulplay
