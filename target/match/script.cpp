#include "target/match/script.hpp"

namespace target::match {
namespace {

using engine::Entity;
using engine::Kind;

constexpr int ticks_between_commands = 10;

template <class Test>
const Entity* first_in_view(const engine::World& world, const codec::Actor& actor, Test wanted) {
  for (const engine::Shown& shown : actor.view) {
    const Entity* entity = world.find_held(shown.id, actor.seat, actor.view);
    if (entity != nullptr && wanted(*entity)) return entity;
  }
  return nullptr;
}

template <class Order>
Order order_for(const Entity& unit, const Entity& subject) {
  Order order;
  order.ids.push_back({unit.id});
  order.target.number = subject.id;
  return order;
}

}  // namespace

std::optional<commands::Command> scripted_command(const engine::World& world, const codec::Actor& actor) {
  if (world.tick % ticks_between_commands != ticks_between_commands - 1) return std::nullopt;
  const auto idle = [&](Kind kind) {
    return first_in_view(world, actor, [&](const Entity& each) {
      return each.owner == actor.seat && each.kind == kind && each.orders.empty() && each.queue.empty();
    });
  };
  const Entity* node = first_in_view(world, actor, [](const Entity& each) { return each.kind == Kind::node; });
  const Entity* foe = first_in_view(
      world, actor, [&](const Entity& each) { return each.owner != actor.seat && each.owner != engine::nobody; });
  if (const Entity* worker = idle(Kind::worker); worker != nullptr && node != nullptr)
    return order_for<commands::Gather>(*worker, *node);
  if (const Entity* soldier = idle(Kind::soldier); soldier != nullptr && foe != nullptr)
    return order_for<commands::Attack>(*soldier, *foe);
  const Entity* barracks = idle(Kind::barracks);
  if (barracks == nullptr) return std::nullopt;
  return commands::QueueProduction{{barracks->id}, {static_cast<std::uint8_t>(Kind::soldier)}, {1}};
}

}  // namespace target::match
