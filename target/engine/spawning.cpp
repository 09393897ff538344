#include "target/engine/spawning.hpp"

#include <algorithm>

#include "target/flaws/flaws.hpp"

namespace target::engine {

Entity& spawn(World& world, Kind kind, int owner, Point at) {
  static EntityId next_id_of_any_match = 1;
  const EntityId id = flawed(Flaw::ids_shared_between_matches) ? next_id_of_any_match++ : world.next_id++;
  return *world.entities.emplace_back(std::make_unique<Entity>(Entity{id, kind, owner, at, rules_of(kind).hp}));
}

void bury_the_dead(World& world) {
  std::erase_if(world.entities, [&](const auto& entity) {
    if (entity->hp > 0) return false;
    world.graves.push_back({entity->id, entity->owner, world.tick});
    return true;
  });
}

bool has_room(const World& world, int seat, std::size_t more) {
  for (const auto& entity : world.entities) {
    if (entity->owner == seat) more += 1 + entity->queue.size();
  }
  return more <= max_entities_per_seat;
}

Point on_map(Point point) { return {std::clamp(point.x, 0, map_size - 1), std::clamp(point.y, 0, map_size - 1)}; }

}  // namespace target::engine
