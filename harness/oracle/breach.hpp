#pragma once

#include "harness/model/history.hpp"

// The judgements that need no match, and so serve the review of a bare URL too.
namespace foulplay {

struct Breach {
  std::string expected;
  std::string seen;
};

std::optional<Breach> breach_of(const Trial& trial, const Attempt& seen);
// Whether, with no breach, the trial's rule could have failed.
bool was_a_test(const Trial& trial, const Attempt& seen);

// The least by which an input must hold a bystander up, each time.
inline constexpr Time shortest_stall = from_ms(80);
inline constexpr int turns_of_a_lag = 5;
std::optional<Breach> breach_of(const Lag& lag);

}  // namespace foulplay
