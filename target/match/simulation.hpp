#pragma once

#include <map>

#include "target/match/options.hpp"
#include "target/match/viewer.hpp"

namespace target::match {

// The deterministic part of a match: the world, and the views that ids resolve against.
// A tick is any number of `apply`, then of `join` and `leave`, then one `step`.
class Simulation {
 public:
  explicit Simulation(const MatchOptions& options);

  commands::Refusal apply(ConnectionId connection, int seat, const commands::Sequenced& command);
  void join(ConnectionId connection, int seat);
  void leave(ConnectionId connection);
  void step();

  const engine::World& world() const { return world_; }
  const MatchOptions& options() const { return options_; }
  const Viewer& viewer(ConnectionId connection) const { return viewers_.at(connection); }

 private:
  MatchOptions options_;
  engine::World world_;
  std::map<ConnectionId, Viewer> viewers_;
  bool commanded_ = false;
};

}  // namespace target::match
