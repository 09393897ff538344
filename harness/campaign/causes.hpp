#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// Gives a `cause` to each finding that is another sign of the same flaw as a weightier one.
void group_by_cause(RunResult& run);

}  // namespace foulplay
