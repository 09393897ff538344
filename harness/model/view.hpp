#pragma once

#include <memory>

#include "harness/model/profile.hpp"

namespace foulplay {

struct EntityKey {
  int group = 0;
  std::string id;

  bool operator==(const EntityKey&) const = default;
  // Shorter ids first, so that numbered ones sort by number.
  bool operator<(const EntityKey& other) const {
    if (group != other.group) return group < other.group;
    return id.size() != other.id.size() ? id.size() < other.id.size() : id < other.id;
  }
};

struct Entity {
  EntityKey key;
  json::value id;                    // As a command names it.
  std::optional<std::string> owner;  // Nobody's, without one.
  json::value body;
  std::size_t bytes = 0;  // Its share of the message that it came in.
};

using Entities = std::map<EntityKey, std::shared_ptr<const Entity>>;

// What the server has shown one seat. Balances and values are indexed like the profile's.
struct View {
  bool current = false;
  std::optional<std::string> me;
  std::optional<std::string> turn;  // The name of the seat that may act.
  Entities entities;
  std::vector<json::value> balances;
  std::vector<json::value> values;
  Standing standing = Standing::member;
  Roles cast = 0;
  Roles roles = 0;  // Those that it holds now.
  int phase = none;
  mutable std::shared_ptr<const json::value> document;  // Made on demand; whoever changes the view resets it.

  bool owns(const Entity& entity) const { return me && entity.owner == me; }
  std::optional<double> balance(int index) const {
    return index < std::ssize(balances) ? number_of(balances[index]) : std::nullopt;
  }
};

using Views = std::array<View, seat_count>;

// A slot's value as a list of its items, whether or not the slot takes a list.
std::vector<const json::value*> items_of(const json::object& args, const Slot& slot);

// The distinct entities that a slot names, in order.
std::vector<EntityKey> keys_named(const json::object& args, const Slot& slot);

// As the seat sees it; or, if the slot may name another's, as its owner does. Null if neither does.
const Entity* entity_shown(const Views& views, int seat, const Slot& slot, const EntityKey& key);
// The item that a `from` slot names. Null if the list has none.
const json::value* item_shown(const View& view, const Slot& slot, const json::value& name);

// Without a value when the arguments, or what the views show, do not settle it.
std::optional<double> evaluate(const Amount& amount, const Command& command, const json::object& args,
                               const Views& views, int seat);

// What names each item of the list that a `from` slot draws on: of those that fit its `where`, or of the others.
json::array items_on_offer(const Slot& slot, const View& view, bool fitting = true);

}  // namespace foulplay
