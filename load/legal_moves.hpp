#pragma once

#include "harness/play/match.hpp"
#include "load/worker.hpp"

namespace foulplay {

// How often each use of a command has lately been refused, over a thread's matches. A profile never says all that a
// game forbids, and players give up on what does not work.
using Refusals = std::map<std::pair<int, bool>, double>;

// Chooses the moves of one match's honest players, from their views.
class LegalMoves {
 public:
  struct Use {
    int command = none;
    bool varied = false;  // With values drawn at random, and not the profile's examples.
  };
  struct Move {
    Call call;
    bool varied = false;
  };

  LegalMoves(Worker& worker, Match& match, Refusals& refusals, int seats);

  // It is taken to be sent.
  std::optional<Move> choose(int seat, const Kind& kind);
  void heard(const Heard& heard);
  // All that the seat has sent.
  void settled(int seat);
  void refused(int seat, Use use, std::string_view reason);
  // The game has ended, or nobody can go on with it.
  bool is_over() const;

 private:
  struct Seat {
    std::map<std::string, Time> ready_at;  // By cooldown or rate.
    std::map<std::string, int> uses;       // Of what may be used only so often.
    Time moved_at = 0;                     // In the world.
    std::vector<double> position;          // At its last step.
    int steps_from_there = 0;
    Time there_since = 0;
    Time awaits_update_until = 0;
    int stuck_turns = 0;
    int refusals = 0;  // In a row.
    bool was_refused = false;
    bool has_a_part = false;  // At its last turn.
  };
  // A workflow that is under way.
  struct Exchange {
    const Workflow* workflow = nullptr;
    int first = 0;  // The seat that plays "a".
    std::size_t next = 0;
    int done = 0;  // Of that step's `times`.
    Time ready_at = 0;
    int awaited = none;

    int seat_of(int party) const { return party < 2 ? party ^ first : party; }
  };

  bool has_a_part(int seat, const Command& command) const;
  std::optional<json::object> legal_args(int seat, const Call& call) const;
  // What it draws on, and for how long.
  std::vector<std::pair<std::string, Time>> clocks_of(const Command& command, const json::object& args) const;
  std::optional<Move> attempt(int seat, Move move, bool heedless);
  std::optional<Move> attempt_command(int seat, int command, bool heedless);
  std::optional<Move> begin_exchange(int seat, const Workflow& workflow);
  std::optional<Move> go_on_with_exchange(int seat);
  Call varied_call(int seat, const Command& command);
  void aim_a_step(int seat, Call& call);
  void note_a_step(int seat);

  Worker& worker_;
  Match& match_;
  const Profile& profile_;
  Refusals& refusals_;
  std::vector<Seat> seats_;
  std::optional<Exchange> exchange_;
  int opening_phase_;
  Time last_move_at_;
  bool held_back_ = false;  // In the turn in hand, a legal move had to wait for its time.
  std::set<int> searched_;  // In vain, in that turn.
};

}  // namespace foulplay
