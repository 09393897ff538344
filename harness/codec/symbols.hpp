#pragma once

#include "harness/model/view.hpp"

namespace foulplay {

// All that is known of a match when a seat is about to send.
struct Situation {
  const Profile& profile;
  const Views& views;
  const std::array<json::object, seat_count>& variables;
  const Entities& roster;  // Every entity that any seat was ever shown.
  int seat = 0;
  int eyes = seat;                 // The seat in whose view symbols are looked up. An outsider borrows a member's.
  AdapterLink* adapter = nullptr;  // Of the sender's connection.
};

// Marks a string whose remaining bytes go on the wire as they are.
inline constexpr char raw_mark = '\x02';

// The value with every symbol in it replaced; nothing if one of them names what this match does not have.
// A slot's filter guides the choice of entities.
std::optional<json::value> resolve(const json::value& symbolic, const Situation& situation, const Slot* slot);

// A value for each of the command's slots: the call's, or else a legal one.
std::optional<json::object> resolve_args(const Call& call, const Command& command, const Situation& situation);

}  // namespace foulplay
