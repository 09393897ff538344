#include "target/match/viewer.hpp"

#include "target/flaws/flaws.hpp"

namespace target::match {

bool Viewer::sees_private_fields_of(const engine::Entity& entity) const {
  if (flawed(Flaw::orders_leak)) return true;
  return entity.owner == actor.seat && actor.seat != engine::nobody;
}

bool Viewer::sees(const engine::World& world, const engine::Entity& entity, bool fog) const {
  if (actor.seat == engine::nobody) return hull.contains(entity.at);
  if (entity.owner == actor.seat) return true;
  if (!hull.empty() && !hull.contains(entity.at)) return false;
  return !fog || std::ranges::any_of(world.entities, [&](const auto& lookout) {
    return lookout->owner == actor.seat && engine::within(lookout->at, entity.at, engine::sight);
  });
}

void Viewer::look(const engine::World& world, bool fog) {
  outdated = false;
  next_view_.clear();
  next_view_.reserve(world.entities.size());
  changed.reserve(world.entities.size());
  auto before = actor.view.begin();
  for (const auto& entity : world.entities) {
    if (!sees(world, *entity, fog)) continue;
    // Only what this viewer is shown goes into the fingerprint: a resend would betray a private change.
    engine::Digest shown;
    add_public_fields(shown, *entity);
    if (sees_private_fields_of(*entity)) add_private_fields(shown, *entity);
    next_view_.push_back({entity->id, shown.value()});

    while (before != actor.view.end() && before->id < entity->id) gone.push_back(before++->id);
    const bool known = before != actor.view.end() && before->id == entity->id;
    if (!known || before->fingerprint != shown.value()) changed.push_back(entity.get());
    if (known) ++before;
  }
  while (before != actor.view.end()) gone.push_back(before++->id);
  std::swap(actor.view, next_view_);
}

}  // namespace target::match
