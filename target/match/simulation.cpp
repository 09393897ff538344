#include "target/match/simulation.hpp"

#include <utility>

namespace target::match {

Simulation::Simulation(const MatchOptions& options)
    : options_(options), world_(engine::make_world(options.seats, static_cast<std::uint64_t>(options.seed))) {}

commands::Refusal Simulation::apply(ConnectionId connection, int seat, const commands::Sequenced& command) {
  Viewer& viewer = viewers_.at(connection);
  const int own_seat = std::exchange(viewer.actor.seat, seat);
  const commands::Refusal refusal = codec::apply(world_, viewer.actor, command.command);
  viewer.actor.seat = own_seat;
  if (std::holds_alternative<commands::Region>(command.command)) viewer.hull = Hull(viewer.actor.region);
  commanded_ = true;
  return refusal;
}

void Simulation::join(ConnectionId connection, int seat) { viewers_[connection].actor.seat = seat; }

void Simulation::leave(ConnectionId connection) { viewers_.erase(connection); }

void Simulation::step() {
  const bool stirred = engine::step(world_) || commanded_;
  commanded_ = false;
  for (auto& [connection, viewer] : viewers_) {
    viewer.changed.clear();
    viewer.gone.clear();
    if (stirred || viewer.outdated) viewer.look(world_, options_.fog);
  }
}

}  // namespace target::match
