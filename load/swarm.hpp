#pragma once

#include "load/monitor.hpp"
#include "load/thresholds.hpp"

namespace foulplay {

// Bots fill matches and play as the plan says. Throws UsageError.
RunResult run_swarm(const Profile& profile, Address address, const SwarmPlan& plan,
                    std::span<const Threshold> thresholds, const SwarmWatch& watch);

}  // namespace foulplay
