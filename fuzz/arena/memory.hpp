#pragma once

#include "harness/campaign/in_process_runner.hpp"

namespace foulplay {

// ASan's allocator, its checks of memcpy and the like, and libFuzzer's hooks on both, would take half of a campaign's
// time, nearly all of it for the harness. While one of these lives, memory comes from a plain pool, and goes unchecked.
class Unsanitized {
 public:
  explicit Unsanitized(bool unsanitized = true);
  ~Unsanitized();

 private:
  bool was_;
};

// Cores that ASan always watches.
CoreFactory sanitized(CoreFactory make_core);

}  // namespace foulplay
