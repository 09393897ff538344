#pragma once

#include <deque>

#include "harness/play/match.hpp"
#include "harness/play/side_match.hpp"

namespace foulplay {

// Newcomers to a side match, after its first seat. Each part throws BrokeOff.
class Newcomers {
 public:
  // What they all have in common.
  enum class Share : std::uint8_t { nothing, seat, ticket };

  Newcomers(Match& match, Share share) : match_(match), share_(share), side_(match) {}

  Task open(int seats, std::int64_t seed);
  Task join_in_turn(int count);
  // In a chain, each begins once the one before has connected, and so is being authenticated.
  Task join_at_once(int count, bool in_a_chain, Time apart = 0);
  // One goes as soon as its socket is open, and one once it has sent all that it has to.
  Task quit_half_way();
  // The latest to have joined sends its last greeting again.
  Task greet_again();
  void send_one_away();
  // Their places are for those who come next.
  Task drop_all();

  // Its first seat is still in it.
  bool room_stands() const { return !side_.host || side_.host->is_in(); }
  int inside() { return static_cast<int>(admitted().size()); }
  // Those who are still served once the server has had time to throw out all but `allowed`.
  Task count(int allowed, int& served);

  // Somebody was neither let in nor refused: told to try later, or left waiting.
  bool unclear = false;

 private:
  struct Entrant {
    std::optional<TrialClient> client;
    bool has_knocked = false;
    json::value match;  // The one that it asked for.
  };

  std::vector<TrialClient*> admitted();
  Task knock(Entrant& entrant);
  Task join(Entrant& entrant, const Entrant* after, Time delay);

  Match& match_;
  Share share_;
  SideMatch side_;
  json::object ticket_;
  std::string name_ = unique_name(match_);
  std::deque<Entrant> all_;
  int last_index_ = 0;
};

}  // namespace foulplay
