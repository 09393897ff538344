#pragma once

#include <list>

#include "harness/generate/script.hpp"
#include "harness/play/seat.hpp"
#include "load/worker.hpp"

namespace foulplay {

// A match of full seats, with every oracle on that needs no checkpoint. All attackers play in these.
class RefereedMatch final : public Actor {
 public:
  RefereedMatch(Worker& worker, Network& network, Lineup lineup, int& joining);

  void poll() override;
  Time deadline() const override;
  bool done() const override { return lanes_.front().task.done(); }

 private:
  struct Player {
    Player(int index, Match& match, Cohort kind) : seat(index, match), cohort(kind) {}
    Seat seat;
    Cohort cohort;
    bool counted_as_seated = false;
    Time hostile_since = never;
  };

  Task direct();
  Task seat_everyone();
  void note_departure(Player& player, bool by_choice = false);
  Task seat_again(Player& player);
  Task part(Player& player);
  Task play_fair(Player& player);
  Task attack(Player& player);
  Task strike(Player& player, std::int64_t turn);
  Task stay_deaf(Player& player);

  bool going() const {
    return worker_.wants(lineup_, match_->now()) || (lineup_.honest == 0 && match_->now() < worker_.stop());
  }
  Task rest_until(Time time);
  bool send(Player& player, const Step& step, Time due);
  void send(Player& player, Parcel parcel, Time due);
  void count(const Order& order);

  Worker& worker_;
  Network& network_;
  Lineup lineup_;
  int& joining_;
  Script script_;
  TaskContext context_;  // The director's. The match lasts only as long as its match.
  std::unique_ptr<Match> match_;
  std::unique_ptr<MatchTicket> ticket_;
  std::deque<Player> players_;
  std::map<const Message*, Time> due_;
  bool broken_ = false;    // A seat cannot come back, so the match starts afresh.
  std::list<Lane> lanes_;  // The director's, and then a player's each.
};

}  // namespace foulplay
