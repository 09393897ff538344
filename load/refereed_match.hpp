#pragma once

#include <list>

#include "harness/generate/script.hpp"
#include "harness/oracle/referee.hpp"
#include "harness/play/player.hpp"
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
  struct Entrant {
    Entrant(int index, Match& match, Cohort kind) : seat(index, match), cohort(kind) {}
    Player seat;
    Cohort cohort;
    bool counted_as_seated = false;
    Time hostile_since = never;
  };

  Task direct();
  Task seat_everyone();
  void note_departure(Entrant& entrant, bool by_choice = false);
  Task seat_again(Entrant& entrant);
  Task part(Entrant& entrant);
  Task play_fair(Entrant& entrant);
  Task attack(Entrant& entrant);
  Task strike(Entrant& entrant, std::int64_t turn);
  Task stay_deaf(Entrant& entrant);

  bool going() const {
    return worker_.wants(lineup_, match_->now()) || (lineup_.honest == 0 && match_->now() < worker_.stop());
  }
  Task rest_until(Time time);
  bool send(Entrant& entrant, const Step& step, Time due);
  void send(Entrant& entrant, Parcel parcel, Time due);
  void count(const Order& order);

  Worker& worker_;
  Network& network_;
  Lineup lineup_;
  int& joining_;
  Script script_;
  TaskContext context_;  // The director's. The match lasts only as long as its match.
  std::unique_ptr<Referee> referee_;
  std::unique_ptr<Match> match_;
  std::unique_ptr<MatchTicket> ticket_;
  std::deque<Entrant> entrants_;
  std::map<const Message*, Time> due_;
  bool broken_ = false;    // A seat cannot come back, so the match starts afresh.
  std::list<Lane> lanes_;  // The director's, and then a entrant's each.
};

}  // namespace foulplay
