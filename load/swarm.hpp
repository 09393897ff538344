#pragma once

#include "harness/drive/address.hpp"
#include "harness/model/result.hpp"

namespace foulplay {

struct SwarmPlan {
  int bots = 0;
  Time duration = 0;
  double rate = 0;  // Commands a second for each bot.
  std::int64_t seed = 1;
};

// Bots fill matches and play legally on a fixed schedule, with the oracles on.
RunResult run_swarm(const Profile& profile, const Address& address, const SwarmPlan& plan);

}  // namespace foulplay
