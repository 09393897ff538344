#pragma once

#include "harness/model/stop.hpp"

namespace foulplay {

// From this call on, the first SIGINT or SIGTERM, or the first allocation that fails, only asks the run to stop.
void stop_gracefully();

}  // namespace foulplay
