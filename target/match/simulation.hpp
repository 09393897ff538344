#pragma once

#include <map>

#include "target/match/recording.hpp"

namespace target::match {

// The deterministic part of a match: the world, the scripted seats, and the views that ids resolve against.
// A tick is any number of `apply` by rising seat, then of `join` and `leave`, then one `step`.
class Simulation {
 public:
  explicit Simulation(const MatchOptions& options);

  void start_recording(int tick_hz) { recorder_.emplace(options_, tick_hz); }

  commands::Refusal apply(ConnectionId connection, int seat, const commands::Sequenced& command);
  void join(ConnectionId connection, int seat);
  void leave(ConnectionId connection);
  void step();

  const engine::World& world() const { return world_; }
  // Of the world, as the last step left it.
  std::uint64_t digest() const { return digest_; }
  const MatchOptions& options() const { return options_; }
  const Viewer& viewer(ConnectionId connection) const { return viewers_.at(connection); }
  const std::optional<Recorder>& recorder() const { return recorder_; }

 private:
  void play_scripted_seats_before(int seat);
  void refresh(Viewer& viewer, bool stirred) const;

  MatchOptions options_;
  engine::World world_;
  std::map<ConnectionId, Viewer> viewers_;
  std::map<int, Viewer> scripted_;
  int next_scripted_seat_ = 0;
  bool commanded_ = true;
  std::uint64_t digest_ = 0;
  std::optional<Recorder> recorder_;
};

}  // namespace target::match
