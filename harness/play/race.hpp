#pragma once

#include "harness/play/match.hpp"

// Each of these first learns what the server means to allow, and records nothing if that does not show. They throw
// BrokeOff.
namespace foulplay {

// Newcomers ask in turn in one match, and then at once in another.
Task run_race(Match& match, Race race, std::int64_t seed);

// A room is filled and emptied twice, and then once more after an odd visit.
Task haunt_a_room(Match& match, Haunt haunt, std::int64_t seed);

}  // namespace foulplay
