#pragma once

#include "load/thresholds.hpp"

namespace foulplay {

// One result from those of every shard of a load run, by the names of their files. Without thresholds, the shards'
// own are judged again. It is partial if a shard is missing or began late. Throws UsageError if one is repeated or of
// another run.
RunResult merge_shards(const std::vector<std::pair<std::string, RunResult>>& shards, std::vector<Threshold> thresholds);

}  // namespace foulplay
