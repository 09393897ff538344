#pragma once

#include <chrono>

#include "harness/model/time.hpp"

namespace foulplay {

// The clock of every live driver.
inline Time live_time() {
  return duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace foulplay
