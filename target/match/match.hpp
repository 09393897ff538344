#pragma once

#include "target/match/exchange.hpp"
#include "target/match/frames.hpp"
#include "target/match/simulation.hpp"

namespace target::match {

// One match on the tick thread: drains its connections' rings, applies the commands, and sends the frames.
class Match {
 public:
  Match(MatchId id, const Opened& opened, const ingress::Limits& limits, Exchange& exchange, bool recorded);

  void admit(const Joined& joined);
  void dismiss(ConnectionId connection);
  void tick();

  const Simulation& simulation() const { return simulation_; }

 private:
  struct Attendee {
    Joined joined;
    bool welcomed = false;
    bool leaving = false;
    bool frame_due = false;
    std::uint64_t self_fingerprint = 0;
    std::size_t left_in_ring = 0;
    ingress::Tally tally;
    Settlement settlement;
  };

  struct Stamped {
    Attendee* from = nullptr;
    int owner = engine::nobody;
    bool superseded = false;
    commands::Sequenced sequenced;
  };

  void drain(Attendee& attendee);
  void apply_commands();
  void log_ack(Attendee& attendee, ingress::Ack ack);
  void change_attendees();
  void send_frame(Attendee& attendee);

  MatchId id_;
  SharedTick shared_tick_;
  const ingress::Limits& limits_;
  Exchange& exchange_;
  Simulation simulation_;
  std::vector<Attendee> attendees_;  // In order of arrival.
  std::vector<Stamped> inbox_;       // This tick's commands alone.
  std::size_t ack_room_ = 0;
};

}  // namespace target::match
