#pragma once

#include <vector>

#include "target/commands/commands.hpp"
#include "target/engine/world.hpp"

namespace target::codec {

// Whoever a command acts for: a connection or a scripted seat.
struct Actor {
  int seat = engine::nobody;
  std::vector<engine::Shown> view;    // As last sent, by rising id.
  std::vector<engine::Point> region;  // As the client gave it; empty until it does.
};

// The only way from a client's command to the engine's mutators. A refused command changes nothing.
commands::Refusal apply(engine::World& world, Actor& actor, const commands::Command& command);

}  // namespace target::codec
