#pragma once

#include <boost/circular_buffer.hpp>

#include "harness/codec/dialect.hpp"
#include "harness/play/greeter.hpp"
#include "load/repertoire.hpp"
#include "load/usual_answer.hpp"
#include "load/worker.hpp"

namespace foulplay {

// An honest player that costs as little as one can. It checks that each command is answered once, and leaves the
// other rules to the refereed matches.
class Bot final : public Listener {
 public:
  struct Shared {
    Worker& worker;
    Network& network;
    Repertoire repertoire;
    std::function<void(Bot&)> on_lost;
    std::size_t waiting = 0;  // Commands of all bots.
    UsualAnswer usual_answer;
  };

  explicit Bot(Shared& shared) : shared_(shared) {}

  // With the variables that it has now. Throws BrokeOff.
  Task join(TaskContext& context);
  // Gives up on whatever is unanswered.
  void leave(Time now);
  // One command, that was due then.
  void play(Time due, Time now);
  // For the closed loop: as many as may be in flight.
  void top_up(Time now);

  bool seated() const { return seated_; }
  // The server ended its last connection, or would not give it one.
  bool was_lost() const { return was_lost_; }
  bool idle() const { return waiting_.empty(); }

  json::object variables;
  const Bot* rival = nullptr;
  Time session_ends = never;
  int match = 0;

 private:
  struct Waiting {
    std::int64_t seq;
    Time due;
    int command;
    bool settled = false;
    bool overtaken = false;
  };
  struct Joining;
  struct Sight {
    Holdings holdings;
    std::string me;
    Time read_at = 0;
    bool my_turn = true;
  };

  void on_response(const Response& response) override;
  void on_failure(const std::string& cause) override;
  void on_message(std::string_view payload) override;
  void on_pong(std::string_view payload) override;
  void on_closed(int ending) override;

  void read_message(std::string_view payload, Time now);
  void read_state(const Unwrapped& message, Time now);
  void read_answer(const Answer& answer, Time now);
  void settle(Waiting& command, Time now);
  void give_up(const Waiting& command, Time now);
  void drop_settled(Time now);

  Shared& shared_;
  std::unique_ptr<Link> link_;
  Joining* joining_ = nullptr;
  std::unique_ptr<Sight> sight_;
  boost::circular_buffer<Waiting> waiting_;
  std::int64_t next_seq_ = 0;
  std::int64_t first_seq_ = 0;  // Of this connection; an answer below it may be to what we gave up on.
  bool seated_ = false;
  bool was_lost_ = false;
};

}  // namespace foulplay
