#pragma once

#include <bitset>

#include "harness/model/history.hpp"

namespace foulplay {

// A difference in what a seat holds, by that seat's own view.
struct Change {
  int seat = 0;
  std::optional<EntityKey> entity;
  std::string field;
  json::value before;
  json::value after;
  bool shared = false;  // It is the room's, and the seat is only where it showed.
};

// Beside the fields of a view: a seat was cut off, or was told of a command.
inline constexpr std::string_view disconnected = "(connection)";
inline constexpr std::string_view told = "(announcement)";

// One balance of one seat over a round.
struct Account {
  int seat = 0;
  int balance = 0;
  double before = 0;
  double after = 0;
  Range allowed;                // The movement that the round's commands explain.
  double funds = 0;             // The most that the seat can have had to spend.
  double spent = 0;             // By commands that were certainly accepted.
  double dearest = 0;           // Of those.
  const Order* last = nullptr;  // The last command that bears on it.
  bool owed = false;            // A refund was outstanding.
  bool drifts = false;
  double drift = 0;  // Its excess, before drift was allowed for.

  // How far it moved beyond what is allowed: above 0 for too much, and below for too little.
  double excess() const;
  bool adds_up() const { return excess() == 0; }
};

// All that happened between two moments at which every command had settled and every view was current.
struct Round {
  std::vector<Order> orders;  // Without those sent to synchronise.
  const Views* before = nullptr;
  const Views* after = nullptr;  // Both null under load, where views are never brought to rest.
  std::vector<Change> unexplained;
  Fields moved;         // What changed of the suspect's own.
  Fields side_effects;  // What changed beyond the senders' own things and those that they named.
  std::vector<Account> accounts;
  const Order* suspect = nullptr;  // The likeliest cause of what is unexplained.
  std::optional<Visit> visit;
  bool disturbed = false;  // Somebody has come to the room or gone from it since the script, as far as is known yet.
  Time began_at = 0;
  Time ended_at = 0;  // Unknown under load.

  // What has begun anew in it, so that what was counted over the old one no longer holds.
  std::bitset<seat_count> new_connection;
  std::bitset<seat_count> new_match;
  bool new_turn = false;

  bool renews(int seat, Tenure tenure) const {
    return (tenure == Tenure::connection && new_connection[seat]) || (tenure == Tenure::turn && new_turn) ||
           (tenure <= Tenure::match && new_match[seat]);
  }
  // The seat whose account sent it.
  int account_of(const Order& order) const {
    return order.seat() == guest_seat && visit && visit->action == Action::second_login ? visit->seat : order.seat();
  }
  // By when the server had dealt with it, if that is known.
  std::optional<Time> done_by(const Order& order) const {
    return order.answered ? order.settled_at
           : ended_at > 0 ? std::optional(std::max(ended_at, order.settled_at))
                          : std::nullopt;
  }
  bool blames(const Order& order) const { return &order == suspect && !unexplained.empty(); }
  // The round's only order, if it has just one.
  const Order* lone() const { return orders.size() == 1 ? &orders.front() : nullptr; }
};

// Whether it may rightly have changed something.
inline bool may_act(const Order& order) {
  const bool readable = order.kind == Order::Kind::command || order.call().doubtful;
  return readable && order.call().foul == Foul::fair && !order.turned_down();
}

// Its price is read from the view, and another command of the round may have changed that first.
bool may_be_repriced(const Round& round, const Order& order, const Command& command, const Amount& amount);

// How many of the entities that it names may have been out of its sender's sight at some time in the round.
int unsteady_names(const Round& round, const Order& order, const Profile& profile);

// The seat that a slot names, or none.
int seat_named(const json::object& args, std::string_view slot, const Views& views);

// What a finding would rest on: the round's unexplained changes; a balance that does not add up; a yes that was known
// only by its pattern.
Fields harm_in(const Round& round, const Profile& profile);
Fields harm_in(const Account& account, const Profile& profile);
Fields harm_in(const Order& order, const Profile& profile);
// For an order that should not have been obeyed: its sign; or, if it has none, what changed.
Fields harm_in_obeying(const Order& order, const Round& round, const Profile& profile);

// Each seat's own balances, values and entities, a line each.
std::string describe_holdings(const Views& views, const Profile& profile);
std::string describe(const std::vector<Change>& changes, const Profile& profile);

}  // namespace foulplay
