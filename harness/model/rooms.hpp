#pragma once

#include "harness/model/joining.hpp"
#include "harness/model/scenario.hpp"

namespace foulplay {

// The part of a profile that says who is who in a room, and how a match gets from its lobby to its end.

// A bit for each of the profile's phases.
using Phases = std::uint32_t;
constexpr std::uint32_t bit(int index) { return index == none ? 0 : 1U << static_cast<unsigned>(index); }

struct Role {
  static constexpr int rest = -1;

  std::string name;
  int count = 0;                // How many seats are cast in it, in order. With none, the game deals it.
  std::optional<Pattern> when;  // Over a seat's view: it holds the role now.
  json::object variables;
};

struct Phase {
  std::string name;
  Pattern when;        // Over a seat's view. Of several that match, the last counts.
  bool alone = false;  // It lasts only while the first seat has the room to itself.
};

// A call, and who makes it.
struct Cue {
  enum class Party : std::uint8_t { both, sender, rival };

  Call call;
  Roles by = 0;
  std::string each;  // A seat slot, in which it names each of the others in turn.
  // In a command's setup.
  Party party = Party::both;
  int wait_ms = 0;  // After it.
};

// A step of [[lobby]] or [[play]].
struct ScriptStep {
  std::string name;  // For errors.
  std::vector<Cue> cues;
  Captures captures;
  Phases until = 0;
  bool once = false;  // Each call is made by the first seat that it is for, and not by all.
};

struct RoomRules {
  // The commands that do so.
  int create = none;
  int join = none;
  int leave = none;
  int kick = none;

  int most = 0;
  Phases open = 0;  // With none, a newcomer may come in any.
  std::optional<std::string> password;
  bool bans = false;

  // Pointers into a member's view.
  std::string roster;
  std::string host;
  std::optional<int> drop_ms;  // How soon one who has lost the connection is out of the room.
  bool lingers = false;        // It stays a member until then.
  bool closes = false;         // When its last member goes.

  bool moves_seats(int command) const {
    return command != none && (command == create || command == join || command == leave || command == kick);
  }
};

// Where a seat stands with the room under test. It is `unsure` once the History no longer says.
enum class Standing : std::uint8_t { member, unsure, left, kicked, stranger, neighbour };

constexpr bool is_outside(Standing standing) { return standing >= Standing::left; }

}  // namespace foulplay
