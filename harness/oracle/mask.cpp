#include "harness/oracle/mask.hpp"

namespace foulplay {
namespace {

void compare_entity(int seat, const Entity& before, const Entity& after, const Mask& mask,
                    std::vector<Change>& changes) {
  if (&before == &after || before.body == after.body) return;
  const auto compare = [&](std::string_view field) {
    const std::string pointer = child_pointer("", field);
    const json::value* was = find_at(before.body, pointer);
    const json::value* is = find_at(after.body, pointer);
    if ((was != nullptr && is != nullptr && *was == *is) || mask.covers(after.key, field)) return;
    changes.push_back(
        {seat, after.key, std::string(field), was != nullptr ? *was : nullptr, is != nullptr ? *is : nullptr});
  };
  std::set<std::string, std::less<>> fields;
  for (const json::value* body : {&before.body, &after.body}) {
    if (const auto* members = body->if_object()) {
      for (const auto& member : *members) fields.emplace(member.key());
    } else if (const auto* items = body->if_array()) {
      for (std::size_t index = 0; index < items->size(); ++index) fields.insert(std::to_string(index));
    }
  }
  for (const std::string& field : fields) compare(field);
}

void compare_entities(int seat, const View& before, const View& after, Mask& mask, std::vector<Change>& changes) {
  for (const auto& [key, was] : before.entities) {
    if (!before.owns(*was)) continue;
    if (const auto is = after.entities.find(key); is != after.entities.end()) {
      compare_entity(seat, *was, *is->second, mask, changes);
    } else if (!mask.covers(key, vanishes)) {
      changes.push_back({seat, key, std::string(vanishes)});
    }
  }
  for (const auto& [key, is] : after.entities) {
    const auto was = before.entities.find(key);
    if (!after.owns(*is) || (was != before.entities.end() && before.owns(*was->second))) continue;
    if (mask.covers(seat, appears)) {
      mask.adopt(key);
    } else {
      changes.push_back({seat, key, std::string(appears)});
    }
  }
}

}  // namespace

void Mask::widen(const Order& order) {
  if (order.call().command == none || order.call().repeats_key) {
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

std::vector<Change> find_changes(const Profile& profile, const Views& before, const Views& after, Mask& mask) {
  std::vector<Change> changes;
  for (int seat = 0; seat < max_players; ++seat) {
    const View& was = before.at(seat);
    const View& is = after.at(seat);
    if (!was.current || !is.current) continue;
    compare_entities(seat, was, is, mask, changes);
    const auto compare = [&](const std::vector<Named>& named, std::vector<json::value> View::* values) {
      for (std::size_t index = 0; index < named.size(); ++index) {
        if (same((was.*values)[index], (is.*values)[index]) || mask.covers(seat, named[index].name)) continue;
        changes.push_back({seat, std::nullopt, named[index].name, (was.*values)[index], (is.*values)[index]});
      }
    };
    compare(profile.state.balances, &View::balances);
    compare(profile.state.values, &View::values);
  }
  return changes;
}

}  // namespace foulplay
