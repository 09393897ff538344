#pragma once

#include <span>

#include "target/engine/world.hpp"

namespace target::engine {

// Distinct entities in the order given: the first leads.
using Group = std::span<Entity* const>;

enum class Formation : std::uint8_t { line, column, wedge };

Point formation_offset(Formation formation, int slot);

Outcome march(Group units, Task task, Point to, Formation formation, bool queued);
Outcome patrol(Group units, std::span<const Point> route);
Outcome stop(Group units);
Outcome hold(Group units);
Outcome attack(Group units, const Entity& victim);
Outcome escort(Group units, const Entity& ward);
Outcome repair(Group workers, const Entity& patient);
Outcome gather(Group workers, const Entity& node);
Outcome recycle(Group entities);
Outcome cancel_recycle(Group entities);
Outcome set_rally(Entity& building, Point at);
void aim(World& world, int seat, Point at);

}  // namespace target::engine
