#pragma once

#include "load/thresholds.hpp"

namespace foulplay {

// One result from those of every shard of a load run, by the names of their files. Without thresholds, the shards'
// own are judged again. Throws UsageError if a shard is missing, repeated or of another run.
RunResult merge_shards(const std::vector<std::pair<std::string, RunResult>>& shards, std::vector<Threshold> thresholds);

}  // namespace foulplay
