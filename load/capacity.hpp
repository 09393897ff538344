#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

struct CapacityPlan {
  int first = 16;
  int most = 20'000;
  int players = 0;  // To size a fleet for, if not 0.
  double headroom_percent = 30;
  int trials = 3;  // At each end of the range.
};

// Doubles, bisects to within 5%, and repeats the trials on either side. `try_with` runs a swarm of so many bots, with
// the thresholds.
RunResult find_capacity(const CapacityPlan& plan, const std::function<RunResult(int bots)>& try_with);

}  // namespace foulplay
