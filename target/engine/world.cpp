#include "target/engine/world.hpp"

#include <algorithm>

#include "target/engine/spawning.hpp"

namespace target::engine {
namespace {

struct StartingPiece {
  Kind kind;
  int radius;
};

// Each seat lies along one spoke of the map: an outpost in every rival's sight, and a home out of it.
constexpr auto spoke = std::to_array<StartingPiece>({{Kind::worker, 70},
                                                     {Kind::worker, 415},
                                                     {Kind::worker, 425},
                                                     {Kind::soldier, 50},
                                                     {Kind::ship, 160},
                                                     {Kind::base, 440},
                                                     {Kind::barracks, 90},
                                                     {Kind::lab, 110},
                                                     {Kind::node, 400}});
constexpr auto directions_per_mille = std::to_array<Point>(
    {{-1000, 0}, {-707, -707}, {0, -1000}, {707, -707}, {1000, 0}, {707, 707}, {0, 1000}, {-707, 707}});

}  // namespace

Entity* World::find(EntityId id) const {
  const auto found = std::ranges::lower_bound(entities, id, {}, [](const auto& entity) { return entity->id; });
  return found != entities.end() && (*found)->id == id ? found->get() : nullptr;
}

Entity* World::find_held(EntityId id, int seat, std::span<const Shown> view) const {
  Entity* entity = find(id);
  const bool own = entity != nullptr && entity->owner == seat && seat != nobody;
  return own || std::ranges::binary_search(view, id, {}, &Shown::id) ? entity : nullptr;
}

World make_world(int seats, std::uint64_t seed) {
  World world{.random_state = seed, .players = std::vector<Player>(seats)};
  for (int seat = 0; seat < seats; ++seat) {
    const Point direction = directions_per_mille[seat * directions_per_mille.size() / seats];
    for (const auto [kind, radius] : spoke) {
      const Point at{map_size / 2 + direction.x * radius / 1000, map_size / 2 + direction.y * radius / 1000};
      spawn(world, kind, kind == Kind::node ? nobody : seat, at);
    }
  }
  return world;
}

void add_public_fields(Digest& digest, const Entity& entity) {
  digest.add(entity.id, entity.kind, entity.owner, entity.at.x, entity.at.y, entity.hp);
}

void add_private_fields(Digest& digest, const Entity& entity) {
  digest.add(entity.orders.size(), entity.queue.size(), entity.rally.has_value());
  for (const Order& order : entity.orders) digest.add(order.task, order.to.x, order.to.y, order.target, order.slot);
  for (const Job& job : entity.queue) std::visit([&](auto what) { digest.add(job.index(), what); }, job);
  if (entity.rally) digest.add(entity.rally->x, entity.rally->y);
}

std::uint64_t digest_of(const World& world) {
  Digest digest;
  digest.add(world.random_state, world.next_id);
  for (const Player& player : world.players) {
    const Point aim = player.aim.value_or(Point{-1, -1});
    digest.add(player.stock.ore, player.stock.crystal, player.known.to_ulong(), aim.x, aim.y);
  }
  for (const auto& entity : world.entities) {
    add_public_fields(digest, *entity);
    add_private_fields(digest, *entity);
    digest.add(entity->finished, entity->order_ticks, entity->job_ticks);
  }
  return digest.value();
}

}  // namespace target::engine
