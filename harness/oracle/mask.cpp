#include "harness/oracle/mask.hpp"

namespace foulplay {

// A balance that drifts is still held to its books, which allow for the drift.
Mask::Mask(const Profile& profile) : profile_(profile), anywhere_(profile.state.drifts) {
  for (const Named& balance : profile.state.balances) anywhere_.erase(balance.name);
}

void Mask::widen(const Order& order) {
  if (order.call().command == none || order.call().ambiguous) {
    // There is no telling which command the server took it for, nor on what.
    for (const Command& command : profile_.commands) {
      anywhere_.insert(command.later.begin(), command.later.end());
      anywhere_.insert(command.spreads.begin(), command.spreads.end());
    }
    return;
  }
  const Command& command = profile_.commands[order.call().command];
  anywhere_.insert(command.spreads.begin(), command.spreads.end());
  if (command.later.empty()) return;
  of_seat_.at(order.seat()).insert(command.later.begin(), command.later.end());
  for (const Slot& slot : command.slots) {
    for (const EntityKey& key : keys_named(order.call().args, slot))
      of_entity_[key].insert(command.later.begin(), command.later.end());
  }
}

bool Mask::covers(int seat, std::string_view field) const {
  return anywhere_.contains(field) || of_seat_.at(seat).contains(field);
}

bool Mask::covers(const EntityKey& key, std::string_view field) const {
  const auto fields = of_entity_.find(key);
  return anywhere_.contains(field) || wholly_.contains(key) ||
         (fields != of_entity_.end() && fields->second.contains(field));
}

}  // namespace foulplay
