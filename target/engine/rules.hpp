#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace target::engine {

enum class Kind : std::uint8_t { worker, soldier, ship, base, barracks, lab, node };
enum class Tech : std::uint8_t { weapons, armor, warp };

struct Price {
  std::int64_t ore = 0;
  std::int64_t crystal = 0;
  bool operator==(const Price&) const = default;
};

struct KindRules {
  std::string_view name;
  Price price;
  int hp = 0;
  int speed = 0;  // Map units a tick.
  int damage = 0;
  std::optional<Kind> made_at;
};

struct TechRules {
  std::string_view name;
  Price price;
  std::optional<Tech> needs;
};

inline constexpr std::array<KindRules, 7> kinds{{
    {"worker", {50, 0}, 40, 6, 4, Kind::base},
    {"soldier", {80, 0}, 60, 8, 20, Kind::barracks},
    {"ship", {150, 20}, 90, 10, 10, Kind::base},
    {"base", {400, 0}, 400},
    {"barracks", {150, 0}, 200},
    {"lab", {200, 10}, 160},
    {"node", {}, 2000},
}};

inline constexpr std::array<TechRules, 3> techs{{
    {"weapons", {100, 0}},
    {"armor", {120, 0}},
    {"warp", {200, 20}, Tech::weapons},
}};

constexpr const KindRules& rules_of(Kind kind) { return kinds[static_cast<std::size_t>(kind)]; }
constexpr const TechRules& rules_of(Tech tech) { return techs[static_cast<std::size_t>(tech)]; }
constexpr bool is_unit(Kind kind) { return kind <= Kind::ship; }
constexpr bool is_building(Kind kind) { return kind >= Kind::base && kind <= Kind::lab; }
constexpr Price recycling_refund(Kind kind) { return {rules_of(kind).price.ore / 2, rules_of(kind).price.crystal / 2}; }

inline constexpr Price starting_stock{500, 40};
inline constexpr Price colony_price{100, 0};
inline constexpr Price jump_price{0, 10};
inline constexpr int crystal_buy_ore = 12;
inline constexpr int crystal_sell_ore = 8;

inline constexpr int map_size = 1024;
inline constexpr int sight = 240;
inline constexpr int reach = 24;
inline constexpr int formation_spacing = 12;
inline constexpr int building_spacing = 16;
inline constexpr int colony_spacing = 40;
inline constexpr int tech_bonus = 2;
inline constexpr int gather_ore = 5;
inline constexpr int mend_hp = 40;

inline constexpr int stroke_ticks = 5;  // One blow, load of ore or round of repairs.
inline constexpr int recycle_ticks = 30;
inline constexpr int production_ticks = 30;
inline constexpr int research_ticks = 40;
inline constexpr int latency_grace_ticks = 40;

inline constexpr std::size_t max_orders = 16;
inline constexpr std::size_t max_queue = 10;
inline constexpr std::size_t max_entities_per_seat = 200;

}  // namespace target::engine
