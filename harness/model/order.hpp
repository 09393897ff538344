#pragma once

#include "harness/model/profile.hpp"

namespace foulplay {

// Why a message as a whole must not be accepted.
enum class Fault : std::uint8_t { sound, framing, oversize, binary, malformed };

struct Message {
  int seat = 0;
  std::size_t step = 0;
  std::string payload;
  std::string legible;  // A payload that is not JSON, as JSON. Until it is read back, that is what was meant.
  Framing framing = Framing::text;
  std::string_view opcode;  // "ping" or "pong", for a control frame.
  Fault fault = Fault::sound;
  std::string defect;        // The fault in words.
  Endings allowed;           // What the profile lets the server do about the fault.
  bool irregular = false;    // The profile does not say what happens: an answer, silence or a close would all do.
  bool repeats_key = false;  // Where the payload is not JSON, and so may not show it.
  bool carries_call = false;
  bool chore = false;     // Sent to synchronise, not as part of a case.
  bool scripted = false;  // Sent on the way to where the cases begin.
};

inline constexpr std::string_view odd_sequence_number = "a sequence number that is missing or mistyped";

// What a message asks the game to do, as the profile says that the server must read it.
struct Invocation {
  int command = none;
  json::object args;
  Foul foul = Foul::fair;
  std::string slot;           // Where the foul is.
  std::string circumstance;   // For a foul of role, phase or standing: what it was, in words.
  bool doubtful = false;      // It may fairly be obeyed in a way that `args` does not spell out.
  bool ambiguous = false;     // There is no telling what the server reads in it, as with a key that comes twice.
  bool unmet = false;         // Its command's condition did not hold as it was sent.
  bool claims_rival = false;  // It carries a value that is bound to another seat.
  bool names_hidden = false;
  bool names_own = false;  // An entity of the sender's, where only one's own will do.
  bool coalesced = false;
  int odd_names = 0;   // How many of the entities and seats that it names are not plainly fit for their slots.
  std::string oddity;  // What about it the profile neither allows nor forbids, in words.

  // Whether a server that believed its claim to be the rival's might find no foul in it.
  bool may_pass_as_the_rivals() const {
    return claims_rival && (foul == Foul::fair || foul == Foul::ownership || (foul < Foul::ownership && !names_own));
  }
  void doubt(std::string what) {
    doubtful = true;
    oddity = std::move(what);
  }
};

// What an order draws from the server's buckets.
struct Charge {
  std::array<int, 2> limits{none, none};
  std::size_t bytes = 0;     // The message's, on its first order.
  bool within_rate = false;  // Certainly, whatever the timing.
};

// One thing that the server counts against a rate: a command, a ping, or a message that holds neither.
// Whatever the server did with it, it did between `sent_at` and `settled_at`.
struct Order {
  enum class Kind : std::uint8_t { command, ping, ping_frame, query, noise };

  Kind kind = Kind::command;
  std::shared_ptr<const Message> message;
  std::optional<Invocation> invocation;  // For a command, and for noise in which the server may find one.
  std::optional<std::int64_t> seq;
  bool expects_answer = true;
  Charge charge;

  Time sent_at = 0;
  Time settled_at = 0;
  Outcome outcome = Outcome::unknown;
  bool answered = false;  // Settled by the server, and not by a close or a later answer.
  bool lost = false;      // The connection ended first, so the server may never have read it.
  std::string reason;
  std::optional<std::int64_t> tick;

  // An order that asks for nothing has no command and no foul.
  const Invocation& call() const { return invocation ? *invocation : no_call; }
  int seat() const { return message->seat; }
  bool is_case() const { return kind == Kind::command && !message->chore; }
  bool turned_down() const { return outcome >= Outcome::refused; }
  bool plain() const { return is_case() && call().foul == Foul::fair && !call().doubtful && call().command != none; }
  // Once settled: the connection was still served after it.
  bool outlived() const { return answered || (!expects_answer && !lost); }
  // Whether the server may have counted it towards its abuse rule.
  bool may_offend() const { return !charge.within_rate || call().foul >= Foul::stale || message->irregular; }

  static const Invocation no_call;
};

inline bool obeyed(const Order& order) { return order.outcome == Outcome::accepted; }

// For a transcript or a finding.
std::string describe(const Message& message);
std::string seat_name(int seat);

}  // namespace foulplay
