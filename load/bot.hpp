#pragma once

#include "harness/codec/dialect.hpp"
#include "harness/play/client.hpp"
#include "harness/session/usual_state.hpp"
#include "load/repertoire.hpp"
#include "load/worker.hpp"

namespace foulplay {

// An honest player that costs as little as one can. It checks that each command is answered once, and leaves the
// other rules to the refereed matches.
class Bot final : public Client {
 public:
  struct Shared {
    Worker& worker;
    Network& network;
    Repertoire repertoire;
    std::function<void(Bot&)> on_lost;
    Time now = 0;             // Of the event in hand.
    std::size_t waiting = 0;  // Commands of all bots.
    UsualAnswer usual_answer;
    UsualState usual_state;
  };

  Bot(Shared& shared, const Kind& its_kind) : Client(shared.worker.profile), kind(its_kind), shared_(shared) {}

  // With the variables that it has now. Adds to `waited` the time from its seat to its first state. Throws BrokeOff.
  Task join(TaskContext& context, Time& waited);
  // So that it is not closed for its silence before the run begins.
  void speak_up();
  // Gives up on whatever is unanswered.
  void leave(Time now);
  // One command, that was due then.
  void play(Time due, Time now);
  // For the closed loop: as many as may be in flight.
  void top_up(Time now);

  // It has joined, and been shown its state.
  bool playing() const { return playing_; }
  // The server ended its last connection, or would not give it one.
  bool was_lost() const { return was_lost_; }
  bool idle() const { return waiting_ == 0; }

  json::object& variables() override { return variables_; }

  const Kind& kind;
  Bot* rival = nullptr;
  Time session_ends = never;
  int match = 0;

 private:
  struct Sight {
    Holdings holdings;
    std::string me;
    std::string unread;  // The latest snapshot, until the bot is about to act.
    Pulse pulse;
    bool my_turn = true;
  };

  void on_message(std::string_view payload) override;
  void on_pong(std::string_view payload) override;
  void on_closed(int ending) override;

  const Update& read(const Unwrapped& message) override;
  void on_heard(Heard& heard) override;
  void on_settled(Pending& pending) override;

  void on_untranslatable(const std::string& cause) override;
  // Returns whether the wire can carry the worker's payload.
  bool encode();
  void skim(const Unwrapped& message, bool for_ids);
  void go_on(Time now);

  Shared& shared_;
  json::object variables_;
  std::unique_ptr<Sight> sight_;
  std::int64_t first_seq_ = 0;  // Of this connection; an answer below it may be to what we gave up on.
  int waiting_ = 0;             // Commands.
  int last_command_ = none;
  bool playing_ = false;
  bool had_no_move_ = false;  // At its last turn.
  bool was_lost_ = false;
};

}  // namespace foulplay
