#pragma once

#include "target/engine/world.hpp"

namespace target::engine {

Entity& spawn(World& world, Kind kind, int owner, Point at);

// Removes every entity with no hit points left.
void bury_the_dead(World& world);

// Counts queued units too, so that a full queue can always be delivered.
bool has_room(const World& world, int seat, std::size_t more);

Point on_map(Point point);

}  // namespace target::engine
