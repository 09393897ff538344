#pragma once

#include <optional>

#include "target/codec/actor.hpp"

namespace target::match {

// A scripted seat's command for this tick, if it has one. It goes by the seat's view alone, and keeps no state, so a
// replay makes the same commands again.
std::optional<commands::Command> scripted_command(const engine::World& world, const codec::Actor& actor);

}  // namespace target::match
