#include "target/codec/resolver.hpp"

#include "target/flaws/flaws.hpp"

namespace target::codec {

using commands::Refusal;
using engine::Entity;

// Among the refusals that an id can earn, the lower code ranks first.
void Resolver::refuse(Refusal refusal) { refusal_ = refused() ? std::min(refusal_, refusal) : refusal; }

bool Resolver::lately_lost(commands::Id id) const {
  return std::ranges::any_of(
      world_.graves, [&](const engine::Grave& grave) { return grave.id == id.number && grave.owner == actor_.seat; });
}

// Null unless that seeded flaw is on, whose mistake is to pass a client's id off as an order's target.
Entity* Resolver::peek_under(Flaw flaw, commands::Id id) const {
  return flawed(flaw) ? world_.target_of({.target = id.number}) : nullptr;
}

bool Resolver::in_a_duel_with_us(const Entity& entity) const {
  const auto target_of = [](const Entity& each) { return each.orders.empty() ? 0 : each.orders.front().target; };
  const Entity* other = peek_under(Flaw::duel_confuses_owners, {target_of(entity)});
  return other != nullptr && other->owner == actor_.seat && target_of(*other) == entity.id;
}

Entity* Resolver::any(commands::Id id) {
  if (Entity* entity = world_.find_held(id.number, actor_.seat, actor_.view)) return entity;
  refuse(peek_under(Flaw::hidden_id_answers_differently, id) != nullptr ? Refusal::not_owner : Refusal::unknown_entity);
  return nullptr;
}

Entity* Resolver::own(commands::Id id) {
  Entity* entity = any(id);
  if (entity == nullptr || (flawed(Flaw::duel_confuses_owners) && in_a_duel_with_us(*entity))) return entity;
  if (entity->owner != actor_.seat) refuse(Refusal::not_owner);
  return entity;
}

Entity* Resolver::foe(commands::Id id) {
  Entity* entity = peek_under(Flaw::hidden_target_resolves, id);
  if (entity == nullptr) entity = any(id);
  if (!flawed(Flaw::friendly_fire) && entity != nullptr && entity->owner == actor_.seat) refuse(Refusal::friendly_fire);
  return entity;
}

std::vector<Entity*> Resolver::own(const commands::Selection& ids, bool check_owner) {
  std::vector<Entity*> group;
  for (const commands::Id id : ids.items()) {
    if (lately_lost(id)) continue;
    Entity* entity = check_owner ? own(id) : any(id);
    if (flawed(Flaw::ownership_of_leader_only)) check_owner = false;
    if (std::ranges::find(group, entity) == group.end()) group.push_back(entity);
  }
  if (group.empty()) refuse(Refusal::unknown_entity);
  if (flawed(Flaw::sorted_selection) && !refused()) std::ranges::sort(group, {}, &Entity::id);
  return group;
}

}  // namespace target::codec
