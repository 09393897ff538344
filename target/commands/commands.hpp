#pragma once

#include <variant>

#include "target/commands/declaration.hpp"
#include "target/commands/fields.hpp"

namespace target::commands {

inline constexpr auto formation_names = std::to_array<std::string_view>({"line", "column", "wedge"});
inline constexpr auto unit_names = std::to_array<std::string_view>({"worker", "soldier", "ship"});
inline constexpr auto building_names = std::to_array<std::string_view>({"base", "barracks", "lab"});
inline constexpr auto tech_names = std::to_array<std::string_view>({"weapons", "armor", "warp"});
inline constexpr auto good_names = std::to_array<std::string_view>({"crystal"});
inline constexpr auto seat_names = std::to_array<std::string_view>({"p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8"});

using Amount = Integer<1, 1'000'000>;

struct March {
  Selection ids;
  Coordinate x, y;
  Choice<formation_names> formation;
  Flag queue;
  static constexpr auto declared_as(Traits traits) {
    return declare(traits, field("ids", &March::ids), field("x", &March::x), field("y", &March::y),
                   optional_field("formation", &March::formation), optional_field("queue", &March::queue));
  }
};
struct Move : March {
  static constexpr auto declaration() { return declared_as({"move", 20}); }
};

struct AttackMove : March {
  static constexpr auto declaration() { return declared_as({"attackMove", 20}); }
};

struct Patrol {
  Selection ids;
  List<Position, 1, 16> points;
  static constexpr auto declaration() {
    return declare({"patrol", 20}, field("ids", &Patrol::ids), field("points", &Patrol::points));
  }
};

struct GroupOrder {
  Selection ids;
  static constexpr auto declared_as(Traits traits) { return declare(traits, field("ids", &GroupOrder::ids)); }
};
struct Recycle : GroupOrder {
  static constexpr auto declaration() { return declared_as({"recycle", 20}); }
};

struct CancelRecycle : GroupOrder {
  static constexpr auto declaration() { return declared_as({"cancelRecycle", 20}); }
};
struct Stop : GroupOrder {
  static constexpr auto declaration() { return declared_as({"stop", 20}); }
};
struct Hold : GroupOrder {
  static constexpr auto declaration() { return declared_as({"hold", 20}); }
};

template <class Target>
struct TargetedOrder {
  Selection ids;
  Target target;
  static constexpr auto declared_as(Traits traits, std::string_view target_name = "target") {
    return declare(traits, field("ids", &TargetedOrder::ids), field(target_name, &TargetedOrder::target));
  }
};
struct Attack : TargetedOrder<FoeId> {
  static constexpr auto declaration() { return declared_as({"attack", 4}); }
};

struct Escort : TargetedOrder<OwnId> {
  static constexpr auto declaration() { return declared_as({"escort", 20}); }
};
struct Repair : TargetedOrder<OwnId> {
  static constexpr auto declaration() { return declared_as({"repair", 20}); }
};
struct Gather : TargetedOrder<Id> {
  static constexpr auto declaration() { return declared_as({"gather", 20}, "node"); }
};

struct Build {
  OwnId worker;
  Choice<building_names> kind;
  Coordinate x, y;
  static constexpr auto declaration() {
    return declare({"build", 10}, field("worker", &Build::worker), field("kind", &Build::kind), field("x", &Build::x),
                   field("y", &Build::y));
  }
};

struct QueueProduction {
  OwnId building;
  Choice<unit_names> unit;
  Integer<1, 10> count;
  static constexpr auto declaration() {
    return declare({"queueProduction", 10}, field("building", &QueueProduction::building),
                   field("unit", &QueueProduction::unit), field("count", &QueueProduction::count));
  }
};

struct SetRally {
  OwnId building;
  Coordinate x, y;
  static constexpr auto declaration() {
    return declare({"setRally", 10}, field("building", &SetRally::building), field("x", &SetRally::x),
                   field("y", &SetRally::y));
  }
};

struct CancelProduction {
  OwnId building;
  Integer<0, 9> index;
  static constexpr auto declaration() {
    return declare({"cancelProduction", 10}, field("building", &CancelProduction::building),
                   field("index", &CancelProduction::index));
  }
};

struct Research {
  OwnId building;
  Choice<tech_names> tech;
  static constexpr auto declaration() {
    return declare({"research", 10}, field("building", &Research::building), field("tech", &Research::tech));
  }
};

struct CancelResearch {
  OwnId building;
  static constexpr auto declaration() {
    return declare({"cancelResearch", 10}, field("building", &CancelResearch::building));
  }
};

struct FoundColony {
  OwnId ship;
  static constexpr auto declaration() { return declare({"foundColony", 10}, field("ship", &FoundColony::ship)); }
};

struct Jump {
  OwnId ship;
  Coordinate x, y;
  static constexpr auto declaration() {
    return declare({"jump", 10}, field("ship", &Jump::ship), field("x", &Jump::x), field("y", &Jump::y));
  }
};

struct Trade {
  Choice<good_names> good;
  Amount qty;
  static constexpr auto declared_as(Traits traits) {
    return declare(traits, field("good", &Trade::good), field("qty", &Trade::qty));
  }
};
struct MarketBuy : Trade {
  static constexpr auto declaration() { return declared_as({"marketBuy", 10}); }
};
struct MarketSell : Trade {
  static constexpr auto declaration() { return declared_as({"marketSell", 10}); }
};

struct OfferTribute {
  Choice<seat_names> to;
  Amount ore;
  static constexpr auto declaration() {
    return declare({"offerTribute", 10}, field("to", &OfferTribute::to), field("ore", &OfferTribute::ore));
  }
};

struct Aim {
  Coordinate x, y;
  static constexpr auto declaration() {
    return declare({.name = "aim", .per_second = 30, .coalesced = true}, field("x", &Aim::x), field("y", &Aim::y));
  }
};

struct Region {
  Outline points;
  bool plausible() const { return spans_an_area(points.items()); }
  static constexpr auto declaration() {
    return declare({.name = "region",
                    .per_second = 5,
                    .coalesced = true,
                    .open_to_spectators = true,
                    .when_invalid = Refusal::region_invalid},
                   field("points", &Region::points));
  }
};

using Command = std::variant<Move, AttackMove, Patrol, Stop, Hold, Recycle, CancelRecycle, Attack, Escort, Repair,
                             Gather, Build, SetRally, QueueProduction, CancelProduction, Research, CancelResearch,
                             MarketBuy, MarketSell, OfferTribute, FoundColony, Jump, Aim, Region>;

inline constexpr std::size_t type_count = std::variant_size_v<Command>;

// Indexed like the variant.
inline constexpr auto traits_table = []<class... Each>(std::variant<Each...>*) {
  return std::array{Each::declaration().traits...};
}(static_cast<Command*>(nullptr));

struct Sequenced {
  std::int32_t seq = 0;
  Command command;
};

Command blank_command(std::size_t type);
Refusal precheck(const Command& command);

}  // namespace target::commands
