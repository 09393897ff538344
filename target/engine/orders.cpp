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
    unit->orders.push_back({task, on_map({to.x + offset.x, to.y + offset.y}), 0, slot++});
  }
  return Outcome::done;
}

Outcome attack(Group units, const Entity& victim) {
  if (!std::ranges::all_of(units, takes_orders) || victim.owner == nobody) return Outcome::not_allowed;
  replace_orders(units, {.task = Task::attack, .target = victim.id});
  return Outcome::done;
}

Outcome recycle(Group entities) {
  if (std::ranges::any_of(entities, &Entity::recycling)) return Outcome::not_allowed;
  replace_orders(entities, {.task = Task::recycle});
  return Outcome::done;
}

void aim(Player& player, Point at) { player.aim = at; }

}  // namespace target::engine
