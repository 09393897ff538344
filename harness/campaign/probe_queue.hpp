#pragma once

#include <deque>

#include "harness/generate/script.hpp"

namespace foulplay {

// The review's quick probes, for a live fuzzer to play a helping at a time.
class ProbeQueue {
 public:
  // One of `shards` shares, counted from 0.
  ProbeQueue(const Profile& profile, int shard, int shards);

  // Those that may kill the server have helpings of their own, as a death voids the matches beside it. Every third
  // is theirs, so that a short run gets to them.
  std::vector<Scenario> take(std::size_t most);
  // In all shares, taken or not.
  std::size_t total() const { return total_; }

 private:
  std::deque<Scenario> mild_;
  std::deque<Scenario> deadly_;
  std::size_t total_ = 0;
  int helpings_ = 0;
};

}  // namespace foulplay
