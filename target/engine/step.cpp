#include <algorithm>
#include <cstdlib>

#include "target/engine/economy.hpp"
#include "target/engine/orders.hpp"
#include "target/engine/spawning.hpp"
#include "target/flaws/flaws.hpp"

namespace target::engine {
namespace {

int random_below(World& world, int bound) {
  world.random_state = world.random_state * 6364136223846793005U + 1442695040888963407U;
  return static_cast<int>((world.random_state >> 33U) % bound);
}

// Returns whether the unit has arrived.
bool walk(const World& world, Entity& unit, Point to) {
  const int speed = rules_of(unit.kind).speed + (world.players[unit.owner].knows(Tech::warp) ? tech_bonus : 0);
  const Point way{to.x - unit.at.x, to.y - unit.at.y};
  const int length = std::max({std::abs(way.x), std::abs(way.y), speed});
  unit.at = {unit.at.x + way.x * speed / length, unit.at.y + way.y * speed / length};
  return unit.at == to;
}

// Closes in on the subject, and returns true on the ticks when a stroke of work lands.
bool work_on(const World& world, Entity& unit, const Entity& subject) {
  if (!within(unit.at, subject.at, reach)) {
    walk(world, unit, subject.at);
    return false;
  }
  unit.order_ticks = (unit.order_ticks + 1) % stroke_ticks;
  return unit.order_ticks == 0;
}

void fight(World& world, Entity& unit, Entity& victim) {
  if (!work_on(world, unit, victim)) return;
  const int bonus = world.players[unit.owner].knows(Tech::weapons) ? tech_bonus : 0;
  const int shield = world.players[victim.owner].knows(Tech::armor) ? tech_bonus : 0;
  victim.hp -= rules_of(unit.kind).damage + bonus - shield + random_below(world, 2);
}

bool fight_anyone_in_reach(World& world, Entity& unit) {
  for (const auto& other : world.entities) {
    if (other->owner != unit.owner && other->owner != nobody && other->hp > 0 && within(unit.at, other->at, reach)) {
      fight(world, unit, *other);
      return true;
    }
  }
  return false;
}

bool follow_targeted_order(World& world, Entity& unit, const Order& order) {
  if (flawed(Flaw::dead_target_use_after_free) && order.task == Task::attack && order.cached_target->hp <= 0)
    return true;
  Entity* subject = world.target_of(order);
  if (subject == nullptr || subject->hp <= 0) return true;
  if (order.task == Task::attack) {
    fight(world, unit, *subject);
  } else if (order.task == Task::escort) {
    const Point offset = formation_offset(Formation::wedge, order.slot + 1);
    walk(world, unit, on_map({subject->at.x + offset.x, subject->at.y + offset.y}));
  } else if (work_on(world, unit, *subject)) {
    if (order.task == Task::gather) {
      subject->hp -= gather_ore;
      credit(world.players[unit.owner], {gather_ore, 0});
      return false;
    }
    subject->hp = std::min(subject->hp + mend_hp, rules_of(subject->kind).hp);
    if (subject->hp < rules_of(subject->kind).hp) return false;
    subject->finished = true;
    return true;
  }
  return false;
}

// Returns whether the order is complete.
bool follow_order(World& world, Entity& entity, const Order& order) {
  switch (order.task) {
    case Task::move:
      return walk(world, entity, order.to);
    case Task::attack_move:
    case Task::patrol:
      return !fight_anyone_in_reach(world, entity) && walk(world, entity, order.to);
    case Task::hold:
      fight_anyone_in_reach(world, entity);
      return false;
    case Task::recycle:
      if (++entity.order_ticks < recycle_ticks) return false;
      credit(world.players[entity.owner], entity.refund);
      entity.hp = 0;
      return true;
    default:
      return follow_targeted_order(world, entity, order);
  }
}

void advance_orders(World& world, Entity& entity) {
  const Order order = entity.orders.front();
  if (!follow_order(world, entity, order)) return;
  entity.orders.erase(entity.orders.begin());
  if (order.task == Task::patrol) entity.orders.push_back(order);
}

void advance_queue(World& world, Entity& building) {
  const Job job = building.queue.front();
  const Kind* kind = std::get_if<Kind>(&job);
  if (++building.job_ticks < (kind != nullptr ? production_ticks : research_ticks)) return;
  building.job_ticks = 0;
  building.queue.erase(building.queue.begin());
  if (kind == nullptr) {
    world.players[building.owner].known.set(static_cast<std::size_t>(std::get<Tech>(job)));
    return;
  }
  const Point door = on_map({building.at.x + random_below(world, reach), building.at.y + building_spacing});
  Entity& unit = spawn(world, *kind, building.owner, door);
  if (building.rally) unit.orders = {{Task::move, *building.rally}};
}

}  // namespace

bool step(World& world) {
  ++world.tick;
  std::erase_if(world.graves, [&](const Grave& grave) { return world.tick - grave.tick >= latency_grace_ticks; });
  bool at_work = false;
  // By index, because production appends.
  for (std::size_t index = 0, count = world.entities.size(); index < count; ++index) {
    Entity& entity = *world.entities[index];
    if (entity.hp <= 0 || (entity.orders.empty() && entity.queue.empty())) continue;
    at_work = true;
    if (!entity.orders.empty()) advance_orders(world, entity);
    if (!entity.queue.empty()) advance_queue(world, entity);
  }
  if (at_work) bury_the_dead(world);
  for (Player& player : world.players) {
    player.stock_at_tick_start = player.stock;
    player.bought = player.sold = false;
  }
  return at_work;
}

}  // namespace target::engine
