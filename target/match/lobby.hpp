#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "target/match/exchange.hpp"

namespace target::match {

using TokenSource = std::function<std::string()>;

// The network side's record of matches, their tokens and their seats.
class Lobby {
 public:
  struct Seat {
    std::shared_ptr<ingress::Gate> gate;  // Made at the first hello.
    ConnectionId connection = 0;
  };

  struct Room {
    MatchId id = 0;
    SharedTick tick;
    std::vector<std::string> tokens;  // The seats' in order, then the spectators'.
    std::vector<Seat> seats;
    int spectators = 0;
    int connections = 0;
    ingress::Micros empty_since = 0;
  };

  struct Pass {
    Room* room = nullptr;
    int seat = engine::nobody;
  };

  Lobby(const ingress::Limits& limits, Exchange& exchange, TokenSource tokens)
      : limits_(limits), exchange_(exchange), new_token_(std::move(tokens)) {}

  // Null when the server is full.
  const Room* open(const MatchOptions& options, ingress::Micros now);
  std::optional<Pass> check(std::string_view token) const;
  void remove_abandoned(ingress::Micros now);
  std::size_t size() const { return rooms_.size(); }

 private:
  const ingress::Limits& limits_;
  Exchange& exchange_;
  TokenSource new_token_;
  MatchId last_id_ = 0;
  std::map<MatchId, Room> rooms_;
  std::unordered_map<std::string, Pass> passes_;
};

}  // namespace target::match
