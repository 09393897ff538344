#include "target/engine/orders.hpp"

#include <algorithm>

#include "target/engine/spawning.hpp"
#include "target/flaws/flaws.hpp"

namespace target::engine {
namespace {

bool takes_orders(const Entity* entity) { return is_unit(entity->kind) && !entity->recycling(); }

void replace_orders(Group group, Order order) {
  for (Entity* entity : group) {
    entity->orders = {order};
    entity->order_ticks = 0;
    ++order.slot;
  }
}

bool is_free_worker(const Entity* entity) { return entity->kind == Kind::worker && !entity->recycling(); }

bool includes(Group group, const Entity& entity) { return std::ranges::find(group, &entity) != group.end(); }

Outcome give_if(bool allowed, Group group, Order order) {
  if (!allowed) return Outcome::not_allowed;
  replace_orders(group, order);
  return Outcome::done;
}

Outcome clear_if(bool allowed, Group group) {
  if (!allowed) return Outcome::not_allowed;
  for (Entity* entity : group) entity->orders.clear();
  return Outcome::done;
}

}  // namespace

Point formation_offset(Formation formation, int slot) {
  const int rank = (slot + 1) / 2 * formation_spacing;
  const int side = slot % 2 == 0 ? rank : -rank;
  if (formation == Formation::line) return {side, 0};
  if (formation == Formation::column) return {0, slot * formation_spacing};
  return {side, rank};
}

Outcome march(Group units, Task task, Point to, Formation formation, bool queued) {
  const auto ready = [&](const Entity* unit) {
    return takes_orders(unit) && (!queued || unit->orders.size() < max_orders);
  };
  if (!std::ranges::all_of(units, ready)) return Outcome::not_allowed;
  for (int slot = 0; Entity * unit : units) {
    const Point offset = formation_offset(formation, slot);
    if (!queued) unit->orders.clear();
    const Point place{to.x + offset.x, to.y + offset.y};
    unit->orders.push_back({task, flawed(Flaw::formation_leaves_the_map) ? place : on_map(place), 0, slot++});
  }
  return Outcome::done;
}

Outcome patrol(Group units, std::span<const Point> route) {
  if (stop(units) != Outcome::done) return Outcome::not_allowed;
  for (const Point point : route) march(units, Task::patrol, point, Formation::line, true);
  return Outcome::done;
}

Outcome stop(Group units) { return clear_if(std::ranges::all_of(units, takes_orders), units); }

Outcome hold(Group units) { return give_if(std::ranges::all_of(units, takes_orders), units, {Task::hold}); }

Outcome attack(Group units, const Entity& victim) {
  return give_if(std::ranges::all_of(units, takes_orders) && victim.owner != nobody, units,
                 {.task = Task::attack, .target = victim.id, .cached_target = &victim});
}

Outcome escort(Group units, const Entity& ward) {
  return give_if(std::ranges::all_of(units, takes_orders) && !includes(units, ward), units,
                 {.task = Task::escort, .target = ward.id});
}

Outcome repair(Group workers, const Entity& patient) {
  return give_if(std::ranges::all_of(workers, is_free_worker) && !includes(workers, patient), workers,
                 {.task = Task::repair, .target = patient.id});
}

Outcome gather(Group workers, const Entity& node) {
  return give_if(std::ranges::all_of(workers, is_free_worker) && node.kind == Kind::node, workers,
                 {.task = Task::gather, .target = node.id});
}

Outcome recycle(Group entities) {
  if (std::ranges::any_of(entities, [](const Entity* each) { return each->recycling() || each->owner == nobody; }))
    return Outcome::not_allowed;
  for (Entity* entity : entities) {
    const Price carried = flawed(Flaw::refund_survives_cancel) ? entity->refund : Price{};
    const Price due = recycling_refund(entity->kind);
    entity->refund = {carried.ore + due.ore, carried.crystal + due.crystal};
  }
  return give_if(true, entities, {Task::recycle});
}

Outcome cancel_recycle(Group entities) { return clear_if(std::ranges::all_of(entities, &Entity::recycling), entities); }

Outcome set_rally(Entity& building, Point at) {
  if (!is_building(building.kind)) return Outcome::not_allowed;
  building.rally = flawed(Flaw::rally_swaps_axes) ? Point{at.y, at.x} : at;
  return Outcome::done;
}

void aim(World& world, int seat, Point at) {
  world.players[seat].aim = at;
  if (!flawed(Flaw::aim_shared_between_seats)) return;
  for (Player& player : world.players) player.aim = at;
}

}  // namespace target::engine
