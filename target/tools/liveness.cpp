#include "target/tools/liveness.hpp"

#include "target/commands/fields.hpp"

namespace target::tools {

const engine::Entity* resolve_by_liveness_alone(const engine::World& world, std::string_view id) {
  const auto found =
      std::ranges::find(world.entities, commands::Id::parse(id).number, [](const auto& entity) { return entity->id; });
  return found == world.entities.end() ? nullptr : found->get();
}

}  // namespace target::tools
