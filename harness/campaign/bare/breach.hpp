#pragma once

#include "harness/campaign/bare/attempt.hpp"

// The oracle of a bare URL's trials.
namespace foulplay {

struct Breach {
  std::string expected;
  std::string seen;
};

std::optional<Breach> breach_of(const Trial& trial, const Attempt& seen);
// Whether, with no breach, the trial's rule could have failed.
bool was_a_test(const Trial& trial, const Attempt& seen);

}  // namespace foulplay
