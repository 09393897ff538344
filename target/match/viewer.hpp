#pragma once

#include "target/codec/actor.hpp"
#include "target/match/region.hpp"

namespace target::match {

using ConnectionId = std::uint64_t;

// A connection or scripted seat as the simulation knows it, with what the last tick changed in its view.
struct Viewer {
  codec::Actor actor;
  Hull hull;
  bool outdated = true;
  std::vector<const engine::Entity*> changed;
  std::vector<engine::EntityId> gone;

  bool sees_private_fields_of(const engine::Entity& entity) const;
  void look(const engine::World& world, bool fog);

 private:
  bool sees(const engine::World& world, const engine::Entity& entity, bool fog) const;

  std::vector<engine::Shown> next_view_;
};

}  // namespace target::match
