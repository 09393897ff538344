#include "target/match/simulation.hpp"

#include <utility>

#include "target/match/script.hpp"

namespace target::match {

Simulation::Simulation(const MatchOptions& options)
    : options_(options), world_(engine::make_world(options.seats, static_cast<std::uint64_t>(options.seed))) {
  for (const int seat : options.ai_seats) scripted_[seat].actor.seat = seat;
}

void Simulation::play_scripted_seats_before(int seat) {
  for (auto& [scripted_seat, viewer] : scripted_) {
    if (scripted_seat < next_scripted_seat_ || scripted_seat >= seat) continue;
    next_scripted_seat_ = scripted_seat + 1;
    if (const auto command = scripted_command(world_, viewer.actor)) {
      codec::apply(world_, viewer.actor, *command);
      commanded_ = true;
    }
  }
}

commands::Refusal Simulation::apply(ConnectionId connection, int seat, const commands::Sequenced& command) {
  play_scripted_seats_before(seat);
  Viewer& viewer = viewers_.at(connection);
  const int own_seat = std::exchange(viewer.actor.seat, seat);
  const commands::Refusal refusal = codec::apply(world_, viewer.actor, command.command);
  viewer.actor.seat = own_seat;
  if (std::holds_alternative<commands::Region>(command.command)) {
    viewer.hull = Hull(viewer.actor.region);
    viewer.outdated = true;
  }
  commanded_ = true;
  if (recorder_) recorder_->command(world_.tick, connection, command, refusal != commands::Refusal::none);
  return refusal;
}

void Simulation::join(ConnectionId connection, int seat) {
  viewers_[connection].actor.seat = seat;
  if (recorder_) recorder_->join(world_.tick, connection, seat);
}

void Simulation::leave(ConnectionId connection) {
  viewers_.erase(connection);
  if (recorder_) recorder_->leave(world_.tick, connection);
}

void Simulation::refresh(Viewer& viewer, bool stirred) const {
  viewer.changed.clear();
  viewer.gone.clear();
  if (stirred || viewer.outdated) viewer.look(world_, options_.fog);
}

void Simulation::step() {
  play_scripted_seats_before(options_.seats);
  next_scripted_seat_ = 0;
  const std::uint64_t before = digest_;
  if (engine::step(world_) || commanded_) digest_ = digest_of(world_);
  commanded_ = false;
  // It covers all that a viewer can be shown.
  const bool stirred = digest_ != before;
  for (auto& [connection, viewer] : viewers_) refresh(viewer, stirred);
  for (auto& [seat, viewer] : scripted_) refresh(viewer, stirred);
  if (recorder_) recorder_->stepped(world_.tick, digest_);
}

}  // namespace target::match
