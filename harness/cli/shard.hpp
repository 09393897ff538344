#pragma once

#include "harness/cli/subcommands.hpp"

namespace foulplay {

struct Shard {
  int index = 0;
  int count = 1;
};

// From the flags or a launcher. A launcher gives every shard the same `out`, so each then gets a folder within it.
// With `may_stand_alone`, a pod of an Indexed Job that is given no --shards is no shard. Throws UsageError.
Shard take_shard(const ShardFlags& flags, std::string& out, bool may_stand_alone = false);

}  // namespace foulplay
