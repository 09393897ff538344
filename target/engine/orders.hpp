#pragma once

#include <span>

#include "target/engine/world.hpp"

namespace target::engine {

// Distinct entities in the order given: the first leads.
using Group = std::span<Entity* const>;

enum class Formation : std::uint8_t { line, column, wedge };

Point formation_offset(Formation formation, int slot);

Outcome march(Group units, Task task, Point to, Formation formation, bool queued);
Outcome attack(Group units, const Entity& victim);
Outcome recycle(Group entities);
void aim(Player& player, Point at);

}  // namespace target::engine
