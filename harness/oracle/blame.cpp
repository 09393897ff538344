#include "harness/oracle/blame.hpp"

#include <algorithm>

namespace foulplay {
namespace {

// A seat's command may change anything of its own; of another's, only what it names as another's.
bool explains(const Order& order, const Change& change, const Round& round, const Profile& profile) {
  if (!may_act(order)) return false;
  if (order.seat() == change.seat || order.command == none) return true;
  const Command& command = profile.commands[order.command];
  for (const Slot& slot : command.slots) {
    if (slot.type == Slot::Type::seat) {
      if (order.repeats_key || seat_named(order.args, slot.name, *round.after) == change.seat) return true;
    } else if (slot.names_entity() && slot.type != Slot::Type::own && change.entity) {
      if (order.repeats_key || std::ranges::count(keys_named(order.args, slot), *change.entity) > 0) return true;
    }
  }
  return false;
}

// A balance that moved as far as a refund or a command allows is the ledger's business.
bool on_the_books(const Change& change, const Round& round, const Profile& profile) {
  return !change.entity && std::ranges::any_of(round.accounts, [&](const Account& account) {
    return account.seat == change.seat && profile.state.balances[account.balance].name == change.field &&
           (account.adds_up() || (account.owed && account.after > account.before));
  });
}

int suspicion(const Order& order) {
  if (order.foul != Foul::fair) return order.turned_down() ? 5 : 6;
  if (order.message->fault != Fault::sound) return 4;
  if (order.claims_rival || order.doubtful) return 3;
  if (order.kind != Order::Kind::command) return 0;
  return order.turned_down() ? 2 : 1;
}

}  // namespace

void assign_blame(Round& round, std::vector<Change> changes, const Profile& profile) {
  std::erase_if(changes, [&](const Change& change) {
    const auto accounts_for = [&](const Order& order) { return explains(order, change, round, profile); };
    return on_the_books(change, round, profile) || std::ranges::any_of(round.orders, accounts_for);
  });
  round.unexplained = std::move(changes);
  if (!round.orders.empty()) round.suspect = &*std::ranges::max_element(round.orders, {}, suspicion);
}

}  // namespace foulplay
