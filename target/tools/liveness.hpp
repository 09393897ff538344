#pragma once

#include <string_view>

#include "target/engine/world.hpp"

// For trusted tools. No code that serves a client may include this folder, and none is linked to it.
namespace target::tools {

// The living entity with this id, whoever owns it and whoever can see it. Null for a dead or invented one.
const engine::Entity* resolve_by_liveness_alone(const engine::World& world, std::string_view id);

}  // namespace target::tools
