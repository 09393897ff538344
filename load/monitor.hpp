#pragma once

#include "harness/process/own_server.hpp"
#include "load/worker.hpp"

namespace foulplay {

struct SwarmWatch {
  // Once a second. The offset is negative while the first bots join.
  std::function<void(Time offset, int bots, const Traffic& last_second)> show;
  std::function<bool()> interrupted;
  const OwnServer* server = nullptr;
  // Runs on a thread of its own once the bots have begun. It may bring their stop forward.
  std::function<void(Signals&)> beside;
};

// Runs on the main thread beside the bots' own: starts and stops them, feeds the live view, and samples the server.
// It calls `launch` once it has its own descriptors, as the bots may use up the rest. Returns a row for each sample.
json::array monitor_swarm(const Profile& profile, const Address& address, const SwarmPlan& plan, Signals& signals,
                          const SwarmWatch& watch, const std::function<void()>& launch);

}  // namespace foulplay
