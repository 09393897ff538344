#pragma once

#include <list>

#include "harness/generate/script.hpp"
#include "harness/oracle/referee.hpp"
#include "harness/play/play.hpp"
#include "load/effect_watch.hpp"
#include "load/legal_moves.hpp"

namespace foulplay {

// A lineup of the review's players, who go through the lobby and keep whole views, match after match. If it is
// refereed, it has every oracle on that needs no checkpoint. All attackers play in these.
class FullMatch final : public Actor, History {
 public:
  FullMatch(Worker& worker, Network& network, Lineup lineup, Refusals& refusals, int& joining);

  void poll() override;
  Time deadline() const override;
  bool done() const override { return lanes_.front().task.done(); }

 private:
  // A command that has not settled.
  struct Sent {
    const Message* message = nullptr;
    Time due = 0;
    LegalMoves::Use use;
  };
  struct Entrant {
    Player& seat;
    Cohort cohort;
    const Kind& kind;
    bool counted_as_seated = false;
    Time hostile_since = never;
    std::deque<Sent> sent;
    LegalMoves::Use last;
    Pulse pulse;
    Time spoke_at = 0;
    std::int64_t bytes_counted = 0;
  };

  // The course of each match.
  Task direct();
  void open();
  void note_arrival(int seat, Time took);
  Task play_match();
  void close();
  bool going() const { return !ended_ && worker_.party_of(lineup_, match_->now()) == serial_; }

  // Coming and going.
  void note_departure(Entrant& entrant, bool by_choice = false);
  Task seat_again(Entrant& entrant);
  Task await_state(Player& seat);
  Task part(Entrant& entrant);
  Task rest_until(Time time);

  Task play_fair(Entrant& entrant);
  Task take_turn(Entrant& entrant, Time due);
  Task attack(Entrant& entrant);
  Task strike(Entrant& entrant, std::int64_t turn);
  Task stay_deaf(Entrant& entrant);

  // The books.
  bool send(Entrant& entrant, const Step& step, Time due, bool varied = false);
  void send(Entrant& entrant, Parcel parcel, Time due, bool varied = false);
  void record(Event&& event) override;
  void count(const Heard& heard);
  void count(const Order& order);
  void check_the_sender(const Heard& heard);

  Worker& worker_;
  Network& network_;
  Lineup lineup_;
  Refusals& refusals_;
  int& joining_;
  bool is_first_ = true;  // It is still counted in `joining_`.
  Script script_;
  Scenario scenario_;
  TaskContext context_;  // The director's. The rest lasts only as long as one match.
  int serial_ = none;
  std::unique_ptr<Referee> referee_;
  std::unique_ptr<Play> play_;
  Match* match_ = nullptr;
  std::optional<LegalMoves> moves_;
  std::optional<EffectWatch> effects_;
  std::deque<Entrant> entrants_;
  bool is_seating_ = false;
  bool ended_ = false;     // The game is over, or a seat cannot come back.
  bool finished_ = false;  // The game is over.
  std::list<Lane> lanes_;  // The director's, and then an entrant's each.
};

}  // namespace foulplay
