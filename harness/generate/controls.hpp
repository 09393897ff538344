#pragma once

#include "harness/model/result.hpp"

// Scenarios that tell what a foul did from what would have happened anyway.
namespace foulplay {

// To the end of the round in which that step was played.
Scenario up_to(Scenario scenario, std::size_t step);
// That round alone.
Scenario round_around(const Scenario& scenario, std::size_t step);

// With nothing sent for that long afterwards, in so many rounds.
Scenario lingering(Scenario scenario, Time time, int rounds);
// A match that is staged like this one, and in which nobody does anything.
Scenario idle_like(const Scenario& scenario, Time time);
// Whether it does more than wait and look.
bool is_active(const Step& step);

}  // namespace foulplay
