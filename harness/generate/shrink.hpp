#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// The whole, twice, as a finding may need luck; up to the step that showed it; and that without the earlier rounds.
std::vector<Scenario> first_cuts(const Finding& finding);
// Each without some of its steps, edits or calls.
std::vector<Scenario> finer_cuts(const Scenario& scenario);
// Less is simpler.
std::size_t weight(const Scenario& scenario);

}  // namespace foulplay
