#include "target/engine/spawning.hpp"

#include <algorithm>

#include "target/flaws/flaws.hpp"

namespace target::engine {

Entity& spawn(World& world, Kind kind, int owner, Point at) {
  const EntityId id = world.next_id++;
  return *world.entities.emplace_back(std::make_unique<Entity>(Entity{id, kind, owner, at, rules_of(kind).hp}));
}

bool has_room(const World& world, int seat, std::size_t more) {
  for (const auto& entity : world.entities) {
    if (entity->owner == seat) more += 1 + entity->queue.size();
  }
  return more <= max_entities_per_seat;
}

Point on_map(Point point) { return {std::clamp(point.x, 0, map_size - 1), std::clamp(point.y, 0, map_size - 1)}; }

}  // namespace target::engine
