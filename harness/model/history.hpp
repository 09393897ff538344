#pragma once

#include <variant>

#include "harness/model/order.hpp"
#include "harness/model/trial.hpp"
#include "harness/model/update.hpp"

// The History of a match: all that its seats sent and saw. Play writes it, and the oracles read nothing else.
namespace foulplay {

// A seat opens a connection, so its view is out of date until the server shows it again.
struct Connecting {
  int seat = 0;
  const json::object* variables = nullptr;
};

// A seat's variables, once the server has told it more about itself.
struct Identified {
  int seat = 0;
  const json::object* variables = nullptr;
};

// A seat has been given its place: in the room, in another one, or in none.
struct Placed {
  int seat = 0;
  Standing standing = Standing::member;
  Roles cast = 0;
};

// A line of the transcript.
struct Said {
  int seat = 0;
  bool sent = false;
  std::string_view text;
};

struct Heard {
  int seat = 0;
  Time at = 0;
  std::string_view text;
  const Update* update = nullptr;

  // How it squares with what this connection had outstanding.
  std::int64_t settled = 0;
  std::int64_t stale_sent = 0;  // Since the connection began.
  Counts counted{};             // The rise in each count.
  std::vector<std::int64_t> stray_seqs;
  bool overshoots = false;  // It settles a seq that was never sent.
  bool muddled = false;     // An irregular message came before, so the numbers need not agree.
};

// How a connection ended; or, with `ending` ignored, that it outlived a message which may have ended it.
struct Closure {
  int seat = 0;
  Time at = 0;
  int ending = dropped;
  std::shared_ptr<const Message> faulty;
  std::shared_ptr<const Message> last;
  Time silence = 0;
  bool excused = false;  // It sent something irregular, stopped reading or was taken over.
  bool offended = false;
  // The referee works out these two.
  bool fouled = false;
  bool idle = false;
};

// What came of a connection that must not get, or must take over, a seat.
struct Visit {
  Action action = Action::intrude;
  std::string how;
  bool seated = false;
  std::optional<int> ending;            // The guest's own; after a take-over, the older connection's.
  Bar bar = Bar::full;                  // For a newcomer who tries to enter.
  int seat = 0;                         // For a second login: whose account the guest had.
  std::shared_ptr<const Message> sent;  // For a trespass, as is the next.
  int command = none;
};

// A trial, on a connection of its own.
struct Tried {
  const Trial* trial = nullptr;
  Attempt seen;
};

// Several asked at once for what the server gives to only `allowed` of those who ask in turn.
struct Raced {
  Race race = Race::seat;
  int allowed = 1;
  int admitted = 0;
};

// How many newcomers a room took once others had come and gone: in the usual way, and then in an odd one.
struct Refilled {
  Haunt haunt = Haunt::join_twice;
  int usually = 0;
  int afterwards = 0;
};

// The longest that a bystander waited for an answer, in each of several turns: beside the smallest form of an input,
// beside a quarter of it, and beside the whole.
struct Lag {
  std::string input;
  int command = none;
  std::string place;
  std::vector<Time> control;
  std::vector<Time> quarter;
  std::vector<Time> whole;
};

// A request of the joining that had been tampered with got this status.
struct Misjoined {
  std::string part;
  std::string sent;
  int status = 0;
};

// A seat read again after a pause.
struct Backlog {
  int seat = 0;
  std::int64_t bytes = 0;
  bool cut_off = false;
};

// A seat that sent nothing out of the way gets no answer any more, though its connection is open.
struct Stall {
  int seat = 0;
  std::shared_ptr<const Message> last_case;
};

// What a server of ours has printed in this round.
struct Printed {
  std::string_view text;
  std::string_view last_input;  // It may be that of a client with no seat, and so no order.
};

// What follows belongs to this step of the scenario.
struct StepBegun {
  std::size_t step = 0;
  int turn = 0;  // Of a repeat, from 1.
};

// The end of a round.
struct Checkpoint {
  bool at_rest = true;  // Every command has settled and every view is current. Otherwise only answers can be judged.
  Time at = 0;
};

// In place of a checkpoint, once the scenario is over: every seat has asked to be shown all that it has.
struct Audit {
  bool after_relog = false;
};

// A number that the server shows, before some players came and after they had all gone.
struct Census {
  std::string pointer;
  Departure departure = Departure::drop;
  double before = 0;
  double after = 0;
};

// What a function of the adapter's, named in [always] or [sometimes], says of a seat's view at a checkpoint.
struct Asserted {
  int seat = 0;
  std::string_view function;
  bool holds = true;
};

// In-process, at the end: how a replay of the match differed from it. Empty if it did not.
struct Replayed {
  std::string_view difference;
};

// In-process: the core threw, which would have ended a real server.
struct Crash {
  std::string last_sent;
  std::string type;
  std::string what;
};

// An `Order` is recorded as it settles. What an event points to lasts only while it is being recorded.
using Event =
    std::variant<Connecting, Identified, Placed, Said, Heard, Order, Closure, Visit, Backlog, Stall, Printed, StepBegun,
                 Checkpoint, Audit, Census, Asserted, Replayed, Crash, Tried, Raced, Refilled, Lag, Misjoined>;

// It streams, so that a match of any length takes bounded memory.
class History {
 public:
  virtual ~History() = default;
  virtual void record(Event&& event) = 0;
};

}  // namespace foulplay
