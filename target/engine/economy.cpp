#include "target/engine/economy.hpp"

#include <algorithm>

#include "target/engine/spawning.hpp"
#include "target/flaws/flaws.hpp"

namespace target::engine {
namespace {

// Prices are 64 bits wide and quantities 32, so no product of the two overflows.
Price times(Price price, int count) { return {price.ore * count, price.crystal * count}; }

// The contract judges the price before any other rule.
Outcome purchase(Player& player, Price price, bool allowed) {
  if (player.stock.ore < price.ore || player.stock.crystal < price.crystal) return Outcome::unaffordable;
  if (!allowed) return Outcome::not_allowed;
  credit(player, times(price, -1));
  return Outcome::done;
}

bool clear_of_buildings(const World& world, Point at, int spacing) {
  return std::ranges::none_of(
      world.entities, [&](const auto& other) { return !is_unit(other->kind) && within(other->at, at, spacing); });
}

bool in_service(const Entity& entity, Kind kind) {
  return entity.kind == kind && entity.finished && !entity.recycling();
}

}  // namespace

void credit(Player& player, Price amount) {
  player.stock.ore += amount.ore;
  player.stock.crystal += amount.crystal;
}

Outcome build(World& world, Entity& worker, Kind kind, Point at) {
  Player& player = world.players[worker.owner];
  const bool allowed = in_service(worker, Kind::worker) && clear_of_buildings(world, at, building_spacing) &&
                       has_room(world, worker.owner, 1);
  if (flawed(Flaw::build_skips_cost) && allowed) {
    credit(player, times(rules_of(kind).price, -1));
  } else if (const Outcome paid = purchase(player, rules_of(kind).price, allowed); paid != Outcome::done) {
    return paid;
  }
  Entity& site = spawn(world, kind, worker.owner, at);
  site.hp = 1;
  site.finished = false;
  worker.orders = {{.task = Task::repair, .target = site.id}};
  return Outcome::done;
}

Outcome queue_production(World& world, Entity& building, Kind unit, int count) {
  const bool allowed = in_service(building, rules_of(unit).made_at.value_or(Kind::node)) &&
                       building.queue.size() + count <= max_queue && has_room(world, building.owner, count);
  const Outcome paid = purchase(world.players[building.owner], times(rules_of(unit).price, count), allowed);
  if (paid == Outcome::done) building.queue.insert(building.queue.end(), count, unit);
  return paid;
}

Outcome buy_crystal(Player& player, int quantity) {
  Price price = times({crystal_buy_ore, 0}, quantity);
  const Outcome paid = purchase(player, price, true);
  if (paid == Outcome::done) credit(player, {0, quantity});
  return paid;
}

Outcome sell_crystal(Player& player, int quantity) {
  const Outcome paid = purchase(player, {0, quantity}, true);
  if (paid == Outcome::done) credit(player, times({crystal_sell_ore, 0}, quantity));
  return paid;
}

Outcome pay_tribute(World& world, int from, int to, int ore) {
  const Outcome paid = purchase(world.players[from], {ore, 0}, to != from && to < std::ssize(world.players));
  if (paid == Outcome::done) credit(world.players[to], {ore, 0});
  return paid;
}

}  // namespace target::engine
