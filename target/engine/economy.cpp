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
  const Price funds = flawed(Flaw::cost_checked_on_arrival) ? player.stock_at_tick_start : player.stock;
  if (funds.ore < price.ore || funds.crystal < price.crystal) return Outcome::unaffordable;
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

Outcome cancel_production(World& world, Entity& building, std::size_t index) {
  const bool queued = flawed(Flaw::cancel_index_unchecked) ? !building.queue.empty() : index < building.queue.size();
  if (!queued || building.kind == Kind::lab) return Outcome::not_allowed;
  credit(world.players[building.owner],
         times(rules_of(std::get<Kind>(building.queue.at(index))).price, flawed(Flaw::double_refund) ? 2 : 1));
  building.queue.erase(building.queue.begin() + static_cast<std::ptrdiff_t>(index));
  if (index == 0) building.job_ticks = 0;
  return Outcome::done;
}

Outcome research(World& world, Entity& lab, Tech tech) {
  Player& player = world.players[lab.owner];
  const TechRules& rules = rules_of(tech);
  const bool under_way = std::ranges::any_of(world.entities, [&](const auto& other) {
    return other->owner == lab.owner && std::ranges::count(other->queue, Job(tech)) > 0;
  });
  const bool allowed = in_service(lab, Kind::lab) && lab.queue.empty() && !under_way && !player.knows(tech) &&
                       (!rules.needs || player.knows(*rules.needs));
  const Outcome paid = purchase(player, rules.price, allowed);
  if (paid != Outcome::done) return paid;
  const Price carried = flawed(Flaw::research_refund_accumulates) ? lab.invested : Price{};
  lab.invested = {carried.ore + rules.price.ore, carried.crystal + rules.price.crystal};
  lab.queue.emplace_back(tech);
  return Outcome::done;
}

Outcome cancel_research(World& world, Entity& lab) {
  if (lab.kind != Kind::lab || lab.queue.empty()) return Outcome::not_allowed;
  credit(world.players[lab.owner], lab.invested);
  lab.queue.clear();
  lab.job_ticks = 0;
  return Outcome::done;
}

Outcome found_colony(World& world, Entity& ship) {
  const Outcome paid = purchase(world.players[ship.owner], colony_price,
                                in_service(ship, Kind::ship) && clear_of_buildings(world, ship.at, colony_spacing));
  if (paid != Outcome::done) return paid;
  spawn(world, Kind::base, ship.owner, ship.at);
  ship.hp = 0;
  bury_the_dead(world);
  return Outcome::done;
}

Outcome jump(World& world, Entity& ship, Point to) {
  const Outcome paid = purchase(world.players[ship.owner], jump_price, in_service(ship, Kind::ship));
  if (paid != Outcome::done) return paid;
  ship.at = to;
  ship.orders.clear();
  return Outcome::done;
}

Outcome buy_crystal(Player& player, int quantity) {
  Price price = times({crystal_buy_ore, 0}, quantity);
  // A price kept in thousandths, in 32 bits.
  if (flawed(Flaw::price_overflow)) price.ore = static_cast<std::int32_t>(price.ore * 1000) / 1000;
  const Outcome paid = purchase(player, price, true);
  if (paid == Outcome::done) credit(player, {0, quantity});
  player.bought |= paid == Outcome::done;
  return paid;
}

Outcome sell_crystal(Player& player, int quantity) {
  const Outcome paid = purchase(player, {0, quantity}, true);
  const bool netted = flawed(Flaw::spread_lost_in_netting) && player.bought && player.sold;
  if (paid == Outcome::done) credit(player, times({netted ? crystal_buy_ore : crystal_sell_ore, 0}, quantity));
  player.sold |= paid == Outcome::done;
  return paid;
}

Outcome pay_tribute(World& world, int from, int to, int ore) {
  const bool allowed = to != from && to < std::ssize(world.players);
  const Outcome paid = purchase(world.players[from], {ore, 0}, allowed);
  if (flawed(Flaw::refused_but_applied) ? allowed : paid == Outcome::done) credit(world.players[to], {ore, 0});
  return paid;
}

}  // namespace target::engine
