#pragma once

#include "harness/model/scene.hpp"
#include "harness/oracle/round.hpp"

namespace foulplay {

// The entities that each seat was shown in this round, and had not seen when it began.
using Glimpses = std::array<std::set<EntityKey>, seat_count>;

// Adds the fouls that depend on whose the named entities and seats are. It runs when the round is over, so that
// whatever was made or came into sight meanwhile is known.
void appraise(Order& order, const Profile& profile, const Scene& scene, const Glimpses& glimpsed, const Round& round);

}  // namespace foulplay
