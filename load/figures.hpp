#pragma once

#include "load/thresholds.hpp"

namespace foulplay {

// Gives a run its figures, series and thresholds. It needs the run's commands, and in its series the `plan`.
void summarise(const Tally& tally, std::span<const Threshold> thresholds, RunResult& run);
// What every shard of a run must agree on, and what a chart needs.
json::object describe_plan(const SwarmPlan& plan);

}  // namespace foulplay
