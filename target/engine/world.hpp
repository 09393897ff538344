#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "target/engine/rules.hpp"

namespace target::engine {

using EntityId = std::uint32_t;
inline constexpr int nobody = -1;

struct Point {
  int x = 0;
  int y = 0;
  bool operator==(const Point&) const = default;
};

constexpr bool within(Point a, Point b, int distance) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) <= distance * distance;
}

enum class Task : std::uint8_t { move, attack_move, patrol, hold, attack, escort, repair, gather, recycle };

struct Order {
  Task task = Task::hold;
  Point to;
  EntityId target = 0;
  int slot = 0;                                  // The unit's place in the selection that got the order.
  const struct Entity* cached_target = nullptr;  // Read by a seeded flaw alone: it dangles once the target dies.
};

using Job = std::variant<Kind, Tech>;

struct Entity {
  EntityId id = 0;
  Kind kind = Kind::worker;
  int owner = nobody;
  Point at;
  int hp = 0;
  bool finished = true;
  std::vector<Order> orders;
  int order_ticks = 0;
  std::vector<Job> queue;
  int job_ticks = 0;
  std::optional<Point> rally;
  Price refund;    // Due when recycling ends.
  Price invested;  // In the research under way.

  bool recycling() const { return !orders.empty() && orders.front().task == Task::recycle; }
};

struct Player {
  Price stock = starting_stock;
  std::bitset<techs.size()> known;
  std::optional<Point> aim;
  // Read by seeded flaws alone, and reset by each step.
  Price stock_at_tick_start = starting_stock;
  bool bought = false;
  bool sold = false;

  bool knows(Tech tech) const { return known[static_cast<std::size_t>(tech)]; }
};

struct Grave {
  EntityId id = 0;
  int owner = nobody;
  std::int64_t tick = 0;
};

// An entity as a viewer was last sent it.
struct Shown {
  EntityId id = 0;
  std::uint64_t fingerprint = 0;
};

enum class Outcome : std::uint8_t { done, unaffordable, not_allowed };

struct World {
  std::int64_t tick = 0;
  std::uint64_t random_state = 0;
  EntityId next_id = 1;
  std::vector<Player> players;
  std::vector<std::unique_ptr<Entity>> entities;  // By rising id.
  std::vector<Grave> graves;                      // Deaths within the latency grace.

  // The living entity, if it is the seat's own or in its view, which is by rising id. No look-up here takes a bare id:
  // the one by liveness alone is in target/tools, out of a client's reach.
  Entity* find_held(EntityId id, int seat, std::span<const Shown> view) const;
  // Null once it has died. It was held when the order was given.
  Entity* target_of(const Order& order) const { return find(order.target); }

 private:
  Entity* find(EntityId id) const;
};

World make_world(int seats, std::uint64_t seed);

// Advances one tick, and says whether anything was at work.
bool step(World& world);

// An order-dependent hash of integers, the same on every platform.
class Digest {
 public:
  template <class... Values>
  void add(Values... values) {
    ((value_ = (value_ ^ static_cast<std::uint64_t>(values)) * 0x9E3779B97F4A7C15U, value_ ^= value_ >> 29U), ...);
  }
  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 1;
};

void add_public_fields(Digest& digest, const Entity& entity);
void add_private_fields(Digest& digest, const Entity& entity);
std::uint64_t digest_of(const World& world);

}  // namespace target::engine
