#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "harness/model/json.hpp"

// What to play. Values may be symbolic ("@rival/troop/1"), so that one scenario runs on any fresh match.
// docs/scenarios.md lists the symbols.
namespace foulplay {

inline constexpr int max_players = 8;
inline constexpr int spectator_seat = max_players;
inline constexpr int guest_seat = max_players + 1;  // An intruder, a second connection or one player too many.
inline constexpr int seat_count = max_players + 2;

constexpr int rival_of(int seat) { return seat == 0 ? 1 : 0; }

// A command by name. A slot that `args` leaves out gets a legal value.
struct Call {
  std::string command;
  json::object args;
  std::string arguments;  // A function of the adapter's that gives them, in place of the command's own.
  bool operator==(const Call&) const = default;
};

// A corruption of the finished message.
struct Edit {
  enum class Op : std::uint8_t { set, remove, repeat_before, repeat_after, splice, cut, set_byte, add_to_byte };
  Op op = Op::set;
  std::string at;  // A JSON pointer.
  json::value value;
  int offset = 0;  // For a splice: bytes from the start, or with -1 for the very end, from there.
  int erase = 0;

  // It works on the encoded message, and not on its JSON. A splice does so where the wire is lossy.
  bool on_bytes() const { return op >= Op::cut; }
  bool operator==(const Edit&) const = default;
};

enum class Framing : std::uint8_t {
  text,
  fragmented,
  fragmented_around_ping,
  binary,
  declared_only,
  declared_huge,
  // Faults by RFC 6455, from here on.
  reserved_bit_1,
  reserved_bit_2,
  reserved_bit_3,
  reserved_data_opcode,
  reserved_control_opcode,
  unmasked,
  long_control,
  fragmented_control,
  stray_continuation,
  text_inside_fragments,
  one_byte_close,
  reserved_close_code,
};
constexpr bool is_fault(Framing framing) { return framing >= Framing::reserved_bit_1; }

enum class Forgery : std::uint8_t {
  missing,
  empty,
  invented,
  altered,
  truncated,
  extended,
  other_match,
  null,
  boolean,
  object,
  inherited
};

enum class Action : std::uint8_t {
  send,
  resend,
  ping,
  ping_frame,
  pong_frame,
  settle,
  check,
  wait,
  repeat,
  reconnect,
  stop_reading,
  resume_reading,
  spend,
  intrude,
  take_over,
  overfill,
  trial,
  enter,
  barge,
  drop,
  second_login,
  new_room,
  wear_down,
  census,
  misjoin,
  packet,
  trespass,
  race,
  swamp,
  haunt,
};

enum class Outsider : std::uint8_t { stranger, neighbour, former };
inline constexpr auto outsider_names = std::to_array<std::string_view>({"stranger", "neighbour", "former"});

// Why a newcomer must not be let into a room.
enum class Bar : std::uint8_t { full, started, wrong_password, empty_password, no_password };
inline constexpr auto bar_names =
    std::to_array<std::string_view>({"full", "started", "wrong-password", "empty-password", "no-password"});

// For a step's `distance`: from where the seat stands.
inline constexpr int on_the_spot = -1;

// How a seat goes.
enum class Departure : std::uint8_t { drop, close, leave, logout, reset, half_close, linger };
inline constexpr auto departure_names =
    std::to_array<std::string_view>({"drop", "close", "leave", "logout", "reset", "half-close", "linger"});

// What several newcomers ask for at once: one seat, one ticket's use, or more places than a room has.
enum class Race : std::uint8_t { seat, ticket, room, room_in_a_chain, room_as_one_leaves, room_after_quitters };
inline constexpr auto race_names = std::to_array<std::string_view>(
    {"seat", "ticket", "room", "room-in-a-chain", "room-as-one-leaves", "room-after-quitters"});

// A way to come and go that may leave a seat taken.
enum class Haunt : std::uint8_t { join_twice, quit_half_way };
inline constexpr auto haunt_names = std::to_array<std::string_view>({"join-twice", "quit-half-way"});

inline constexpr int all_greetings = 1000;
// In the name and the edits of a timed step.
inline constexpr std::string_view size_hole = "${size}";

struct Step {
  Action action = Action::check;
  int seat = 0;
  std::vector<Call> calls;  // One message where the profile has an envelope; otherwise one each, back to back.
  std::vector<Edit> edits;
  Framing framing = Framing::text;
  int pad_to = 0;     // Bytes.
  bool rush = false;  // Ignore the profile's rates.
  bool out_of_turn = false;
  bool without_ack = false;
  int unmet = 0;        // From 1: with the nth choice of arguments that fails the command's condition.
  std::string as;       // A role, or one of `outsider_names`. Otherwise a seat that may send it does, `seat` if it can.
  bool pinned = false;  // `seat` plays it, whoever else is fitter to.
  bool again = false;   // Its calls have the values that their commands were last sent with.
  std::optional<int> like;  // The seat in whose view its symbols are looked up.
  // From where it is sent, as a percentage of its command's reach. With 0, from anywhere within it.
  int distance = 0;
  int times = 1;
  int span = 1;      // How many of the steps before it a repeat plays again.
  int ms = 0;        // A wait, or the period of a repeat.
  std::string name;  // The balance to spend, the credential to forge, the bar to entry, the departure or the trial.
  int spare = 0;     // What `spend` leaves beyond the price of its call.
  Forgery forgery = Forgery::missing;
  int greetings = all_greetings;     // How many of the socket's join steps a client with no seat takes first.
  std::vector<std::string> packets;  // As in a profile's [packets].
  // With one, the step is timed by a bystander: once, or `times` times beside smaller copies of itself.
  int size = 0;
  bool operator==(const Step&) const = default;
};

// The swarm that must be playing for a finding to show.
struct BackgroundLoad {
  int bots = 0;
  int seats = 2;
  double rate = 5;
  int in_flight = 0;
  int least_think_ms = 0;
  int most_think_ms = 0;
  int churn_ms = 0;
  int stay_ms = 0;
  int ms = 0;  // With it, the swarm is the whole scenario, and what it leaves behind is judged.
  bool operator==(const BackgroundLoad&) const = default;
};

struct Scenario {
  std::string title;
  int players = 2;
  std::int64_t seed = 1;
  std::vector<Step> steps;
  // Where the profile's script stops and the steps begin: in this phase, or before this command. With neither, after
  // the lobby.
  std::string phase;
  std::string before;
  std::optional<BackgroundLoad> load;

  bool operator==(const Scenario&) const = default;
};

// The steps of one may follow the other's in the same match.
inline bool begin_alike(const Scenario& first, const Scenario& second) {
  return std::tie(first.players, first.seed, first.phase, first.before) ==
         std::tie(second.players, second.seed, second.phase, second.before);
}

// It is played by clients that have no seat in the match, and come to another.
constexpr bool is_played_aside(Action action) {
  return action == Action::trial || action == Action::misjoin || action == Action::packet || action == Action::race ||
         action == Action::haunt;
}

// As they are spelt in files, in the order of their enums.
inline constexpr auto edit_names = std::to_array<std::string_view>(
    {"set", "remove", "repeat-before", "repeat-after", "splice", "cut", "set-byte", "add-to-byte"});
inline constexpr auto framing_names = std::to_array<std::string_view>(
    {"text", "fragmented", "fragmented-around-ping", "binary", "declared-only", "declared-huge", "reserved-bit-1",
     "reserved-bit-2", "reserved-bit-3", "reserved-data-opcode", "reserved-control-opcode", "unmasked", "long-control",
     "fragmented-control", "stray-continuation", "text-inside-fragments", "one-byte-close", "reserved-close-code"});
inline constexpr auto forgery_names =
    std::to_array<std::string_view>({"missing", "empty", "invented", "altered", "truncated", "extended", "other-match",
                                     "null", "boolean", "object", "inherited"});
inline constexpr auto action_names = std::to_array<std::string_view>(
    {"send",    "resend",    "ping",         "ping-frame",     "pong-frame",   "settle",   "check",     "wait",
     "repeat",  "reconnect", "stop-reading", "resume-reading", "spend",        "intrude",  "take-over", "overfill",
     "trial",   "enter",     "barge",        "drop",           "second-login", "new-room", "wear-down", "census",
     "misjoin", "packet",    "trespass",     "race",           "swamp",        "haunt"});

template <class Enum>
constexpr std::size_t index_of(Enum value) {
  return static_cast<std::size_t>(value);
}

template <class Enum, std::size_t Count>
std::optional<Enum> enum_named(const std::array<std::string_view, Count>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

}  // namespace foulplay
