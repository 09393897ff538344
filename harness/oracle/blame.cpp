#include "harness/oracle/blame.hpp"

#include <algorithm>

namespace foulplay {
namespace {

// A seat's command may change anything of its own; of another's, only what it names as another's.
bool explains(const Order& order, const Change& change, const Round& round, const Profile& profile) {
  if (!may_act(order)) return false;
  if (order.seat() == change.seat || order.call().command == none || change.shared) return true;
  const Command& command = profile.commands[order.call().command];
  if (command.touches.contains(change.field)) return true;
  for (const Slot& slot : command.slots) {
    if (slot.type == Slot::Type::seat) {
      if (order.call().ambiguous || seat_named(order.call().args, slot.name, *round.after) == change.seat) return true;
    } else if (slot.names_entity() && slot.type != Slot::Type::own && change.entity) {
      if (order.call().ambiguous || std::ranges::count(keys_named(order.call().args, slot), *change.entity) > 0)
        return true;
    }
  }
  return false;
}

bool is_about(const Account& account, const Change& change, const Profile& profile) {
  return account.seat == change.seat && profile.state.balances[account.balance].name == change.field;
}

// A balance that moved as far as a refund or a command allows is the ledger's business.
bool on_the_books(const Change& change, const Round& round, const Profile& profile) {
  return !change.entity && std::ranges::any_of(round.accounts, [&](const Account& account) {
    return is_about(account, change, profile) &&
           (account.adds_up() || (account.owed && account.after > account.before));
  });
}

// Beside a fair command, a foul can still show in the books: a resent purchase is charged twice.
bool foul_moved_money(const Change& change, const Round& round, const Profile& profile) {
  if (change.entity || round.suspect == nullptr || round.suspect->call().foul == Foul::fair ||
      round.suspect->turned_down())
    return false;
  return std::ranges::any_of(round.accounts, [&](const Account& account) {
    return is_about(account, change, profile) && !account.adds_up() && !account.owed;
  });
}

// It names the entity that changed, or has a price in the balance that did.
bool bears_on(const Order& order, const Change& change, const Profile& profile) {
  if (order.call().command == none) return false;
  const Command& command = profile.commands[order.call().command];
  if (change.entity)
    return std::ranges::any_of(command.slots, [&](const Slot& slot) {
      return std::ranges::count(keys_named(order.call().args, slot), *change.entity) > 0;
    });
  return order.seat() == change.seat && std::ranges::any_of(command.costs, [&](const Amount& cost) {
           return profile.state.balances[cost.balance].name == change.field;
         });
}

// A command that claims to be the rival's has done to the rival, and not to its sender, what it does to a sender.
bool is_done_for_the_rival(const Change& change, const Round& round, const Profile& profile) {
  const Order* order = round.lone();
  if (order == nullptr || !order->call().claims_rival || order->call().command == none ||
      change.seat != rival_of(order->seat()))
    return false;
  const Command& command = profile.commands[order->call().command];
  return command.twin == Command::Twin::untried
             ? round.moved.empty()
             : command.moves.contains(change.field) && !round.moved.contains(change.field);
}

int suspicion(const Order& order) {
  if (order.call().foul != Foul::fair) return order.turned_down() ? 5 : 6;
  if (order.message->fault != Fault::sound) return 4;
  if (order.call().claims_rival || order.call().doubtful) return 3;
  if (order.kind != Order::Kind::command) return 0;
  return order.turned_down() ? 2 : 1;
}

}  // namespace

bool is_drift(const Change& change, const Round& round, const Profile& profile) {
  if (change.entity || !profile.is_drifting_balance(change.field)) return false;
  return round.lone() == nullptr || !bears_on(*round.lone(), change, profile) ||
         number_of(change.after) >= number_of(change.before);
}

void assign_blame(Round& round, std::vector<Change> changes, const Profile& profile) {
  if (!round.orders.empty()) round.suspect = &*std::ranges::max_element(round.orders, {}, suspicion);
  for (const Change& change : changes) {
    if (round.suspect != nullptr && change.seat == round.suspect->seat() && !change.shared &&
        !is_drift(change, round, profile))
      round.moved.insert(change.field);
  }
  std::erase_if(changes, [&](const Change& change) {
    if (foul_moved_money(change, round, profile)) return false;
    const auto accounts_for = [&](const Order& order) { return explains(order, change, round, profile); };
    return on_the_books(change, round, profile) || std::ranges::any_of(round.orders, accounts_for);
  });
  for (const Change& change : changes) {
    if (!profile.is_drifting_balance(change.field)) round.side_effects.insert(change.field);
  }
  // In a room, one seat's move deals the cards or ends the game for all. Only money is still held to the books.
  if (profile.has_rooms() && std::ranges::any_of(round.orders, may_act)) {
    std::erase_if(changes, [&](const Change& change) {
      return (change.entity || index_by_name(profile.state.balances, change.field) == none) &&
             !is_done_for_the_rival(change, round, profile);
    });
  }
  round.unexplained = std::move(changes);
  // A foul that was refused is no likelier a cause than another refusal which bears on what changed.
  const auto implicated = [&](const Order& order) {
    return order.turned_down() && std::ranges::any_of(round.unexplained, [&](const Change& change) {
             return bears_on(order, change, profile);
           });
  };
  const auto likelier = std::ranges::find_if(round.orders, implicated);
  if (likelier != round.orders.end() && round.suspect->turned_down() && !implicated(*round.suspect))
    round.suspect = &*likelier;
}

}  // namespace foulplay
