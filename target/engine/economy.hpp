#pragma once

#include "target/engine/world.hpp"

namespace target::engine {

void credit(Player& player, Price amount);

Outcome build(World& world, Entity& worker, Kind kind, Point at);
Outcome queue_production(World& world, Entity& building, Kind unit, int count);
Outcome cancel_production(World& world, Entity& building, std::size_t index);
Outcome research(World& world, Entity& lab, Tech tech);
Outcome cancel_research(World& world, Entity& lab);
Outcome found_colony(World& world, Entity& ship);
Outcome jump(World& world, Entity& ship, Point to);
Outcome buy_crystal(Player& player, int quantity);
Outcome sell_crystal(Player& player, int quantity);
Outcome pay_tribute(World& world, int from, int to, int ore);

}  // namespace target::engine
