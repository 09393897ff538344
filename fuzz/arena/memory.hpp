#pragma once

#include "harness/campaign/in_process_runner.hpp"

namespace foulplay {

// ASan's allocator and libFuzzer's hooks on it would take a third of a campaign's time, nearly all of it for the
// harness's small objects. While one of these lives, those come from a plain pool instead.
class PooledMemory {
 public:
  explicit PooledMemory(bool pooled = true);
  ~PooledMemory();

 private:
  bool was_pooled_;
};

// Cores that never get the pool, so that ASan sees all that they allocate.
CoreFactory without_the_pool(CoreFactory make_core);

}  // namespace foulplay
