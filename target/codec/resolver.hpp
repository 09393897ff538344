#pragma once

#include "target/codec/actor.hpp"

namespace target::codec {

// Turns the ids of one command into entities, and keeps the refusal that ranks first among them all.
// Its results may be used only while `refusal()` is none.
class Resolver {
 public:
  Resolver(const engine::World& world, const Actor& actor) : world_(world), actor_(actor) {}

  engine::Entity* any(commands::Id id);
  engine::Entity* own(commands::Id id);
  engine::Entity* foe(commands::Id id);
  std::vector<engine::Entity*> own(const commands::Selection& ids, bool check_owner = true);

  commands::Refusal refusal() const { return refusal_; }
  bool refused() const { return refusal_ != commands::Refusal::none; }

 private:
  void refuse(commands::Refusal refusal);
  bool lately_lost(commands::Id id) const;
  engine::Entity* peek_under(Flaw flaw, commands::Id id) const;
  bool in_a_duel_with_us(const engine::Entity& entity) const;

  const engine::World& world_;
  const Actor& actor_;
  commands::Refusal refusal_ = commands::Refusal::none;
};

}  // namespace target::codec
