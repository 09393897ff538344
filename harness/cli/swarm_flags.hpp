#pragma once

#include "harness/cli/job.hpp"
#include "load/swarm.hpp"

// What `load` and `capacity` share. Each part throws UsageError.
namespace foulplay {

// All but the shard and the start.
SwarmPlan plan_from(const LoadFlags& flags, int bots, std::int64_t seed);
RunResult run_watched_swarm(Job& job, const LoadFlags& flags, const SwarmPlan& plan);

}  // namespace foulplay
