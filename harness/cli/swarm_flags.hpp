#pragma once

#include "harness/cli/job.hpp"
#include "harness/transport/page_server.hpp"
#include "load/swarm.hpp"

namespace foulplay {

// These throw UsageError.
SwarmPlan plan_from(const LoadFlags& flags, int bots, std::int64_t seed);

// Runs swarms with their live figures on the terminal and, if asked, for Prometheus.
class WatchedSwarm {
 public:
  using Run = std::function<RunResult(const Profile&, const Address&, const SwarmPlan&, std::span<const Threshold>,
                                      const SwarmWatch&)>;

  WatchedSwarm(Job& job, const LoadFlags& flags);
  RunResult run(const SwarmPlan& plan, const Run& how);

 private:
  Job& job_;
  std::vector<std::string> sources_;
  std::vector<Threshold> thresholds_;
  std::unique_ptr<PageServer> metrics_;
  Traffic so_far_;
};

}  // namespace foulplay
