#pragma once

#include "harness/model/view.hpp"

// What a seat sent or saw. Whatever the server did with an order, it did between `sent_at` and `settled_at`.
namespace foulplay {

// Why a message as a whole must not be accepted.
enum class Fault : std::uint8_t { sound, framing, oversize, binary, malformed };

enum class Outcome : std::uint8_t { unknown, accepted, superseded, refused, throttled, shed };

struct Message {
  int seat = 0;
  std::size_t step = 0;
  std::string payload;
  std::string legible;  // A binary payload as JSON.
  Framing framing = Framing::text;
  std::string_view opcode;  // "ping" or "pong", for a control frame.
  Fault fault = Fault::sound;
  std::string defect;      // The fault in words.
  Endings allowed;         // What the profile lets the server do about the fault.
  bool irregular = false;  // The profile does not say what happens: an answer, silence or a close would all do.
  bool carries_call = false;
  bool chore = false;  // Sent to synchronise, not as part of a case.
};

// One thing that the server counts against a rate: a command, a ping, or a message that holds neither.
struct Order {
  enum class Kind : std::uint8_t { command, ping, ping_frame, query, noise };

  Kind kind = Kind::command;
  std::shared_ptr<const Message> message;
  int command = none;
  std::optional<std::int64_t> seq;
  json::object args;

  Foul foul = Foul::fair;
  std::string slot;       // Where the foul is.
  bool doubtful = false;  // It may fairly be obeyed in a way that `args` does not spell out.
  bool repeats_key = false;
  bool claims_rival = false;  // It carries a value that is bound to another seat.
  bool names_hidden = false;
  int odd_names = 0;  // How many of the entities and seats that it names are not plainly fit for their slots.
  bool coalesced = false;
  bool expects_answer = true;

  std::array<int, 2> limits{none, none};
  std::size_t bytes = 0;     // The message's, on its first order.
  bool within_rate = false;  // Certainly, whatever the timing.

  Time sent_at = 0;
  Time settled_at = 0;
  Outcome outcome = Outcome::unknown;
  bool answered = false;  // Settled by the server, and not by a close or a later answer.
  bool lost = false;      // The connection ended first, so the server may never have read it.
  std::string reason;
  std::optional<std::int64_t> tick;

  int seat() const { return message->seat; }
  bool is_case() const { return kind == Kind::command && !message->chore; }
  bool turned_down() const { return outcome >= Outcome::refused; }
  bool plain() const { return is_case() && foul == Foul::fair && !doubtful && command != none; }
  // Once settled: the connection was still served after it.
  bool outlived() const { return answered || (!expects_answer && !lost); }
  // Whether the server may have counted it towards its abuse rule.
  bool may_offend() const { return !within_rate || foul >= Foul::stale || message->irregular; }
};

struct Answer {
  std::int64_t seq = 0;
  std::optional<bool> accepted;
  std::string reason;
};

using Counts = std::array<std::int64_t, count_names.size()>;

// One message from the server, as far as the profile can read it.
struct Update {
  std::vector<Answer> answers;
  std::optional<std::int64_t> through;
  std::optional<std::int64_t> tick;
  std::optional<Counts> counts;

  bool answers_query = false;
  std::vector<std::pair<std::string_view, json::value>> captures;

  bool has_state = false;
  bool state_has_canary = false;
  std::optional<std::string> turn;
  std::vector<std::shared_ptr<const Entity>> entities;
  std::vector<std::string> gone;
  std::vector<std::optional<json::value>> balances;
  std::vector<std::optional<json::value>> values;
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
  bool fouled = false;
};

// What came of a connection that must not get, or must take over, a seat.
struct Visit {
  Action action = Action::intrude;
  std::string how;
  bool seated = false;
  std::optional<int> ending;  // The guest's own; after a take-over, the older connection's.
};

// A seat read again after a pause.
struct Backlog {
  int seat = 0;
  std::int64_t bytes = 0;
  bool cut_off = false;
};

}  // namespace foulplay
