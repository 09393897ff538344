#pragma once

#include "load/swarm.hpp"

// A swarm, with what only a busy server shows: races and leaks while it plays, and what it leaves behind.
namespace foulplay {

// Throws UsageError.
RunResult run_judged_swarm(const Profile& profile, const Address& address, const SwarmPlan& plan,
                           std::span<const Threshold> thresholds, SwarmWatch watch);

// For a scenario that has a `load`.
RunResult replay_under_load(const Profile& profile, const Address& address, const Scenario& scenario, SwarmWatch watch);

}  // namespace foulplay
