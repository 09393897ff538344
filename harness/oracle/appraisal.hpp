#pragma once

#include "harness/oracle/round.hpp"

namespace foulplay {

// Who has what in a match, pieced together from every seat's view.
struct Census {
  Entities roster;  // Every entity ever shown, as last shown.
  std::size_t roster_bytes = 0;
  std::set<EntityKey> changed_hands;
  std::array<std::set<EntityKey>, seat_count> glimpsed;  // Shown to each seat in this round.
};

// Adds the fouls that depend on whose the named entities and seats are. It runs when the round is over, so that
// whatever was made or came into sight meanwhile is known.
void appraise(Order& order, const Profile& profile, const Census& census, const Views& views, const Round& round);

}  // namespace foulplay
