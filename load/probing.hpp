#pragma once

#include "load/worker.hpp"

namespace foulplay {

// While the swarm plays, tries the review's probes for races and leaks at the plan's rate, on matches of their own.
// Each has its checkpoints and its audit, and a finding is confirmed under the same load.
RunResult probe_beside_the_swarm(const Profile& profile, const Address& address, const SwarmPlan& plan,
                                 const Signals& signals);

}  // namespace foulplay
