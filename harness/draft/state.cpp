#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "harness/draft/guesses.hpp"

namespace foulplay {
namespace {

// Calls `visit(key, entity)` if this is an array or an object of nothing but objects.
template <class Visit>
void for_each_entity(const json::value& node, const Visit& visit) {
  if (const auto* items = node.if_array(); items != nullptr && std::ranges::all_of(*items, &json::value::is_object)) {
    for (const json::value& item : *items) visit("", item.get_object());
  } else if (const auto* members = node.if_object();
             members != nullptr &&
             std::ranges::all_of(*members, [](const auto& member) { return member.value().is_object(); })) {
    for (const auto& [key, member] : *members) visit(key, member.get_object());
  }
}

// Collections whose members say who owns them. Returns whether the message has any.
bool note_groups(const json::value& message, std::vector<StateGuess::Group>& groups) {
  constexpr std::size_t most_groups = 16;
  bool found = false;
  walk(message, "", [&](const std::string& pointer, const json::value& node) {
    for_each_entity(node, [&](std::string_view key, const json::object& entity) {
      const auto* owner = std::ranges::find_if(entity, [](const auto& member) {
        return hints_at(member.key(), {"owner", "player", "seat", "user", "team"}) &&
               (member.value().is_string() || member.value().is_int64());
      });
      const json::value* id = entity.if_contains("id");
      if (owner == entity.end() || (id == nullptr && key.empty())) return;
      auto group = std::ranges::find(groups, pointer, &StateGuess::Group::at);
      if (group == groups.end()) {
        std::string name = boost::to_lower_copy(name_at(pointer));
        if (name.ends_with("ies")) name.replace(name.size() - 3, 3, "y");
        if (name.ends_with('s') && name.size() > 1) name.pop_back();
        if (groups.size() == most_groups || std::ranges::count(groups, name, &StateGuess::Group::name) > 0) return;
        group = groups.insert(group, {name, pointer, id == nullptr ? "key" : "/id", child_pointer("", owner->key())});
      }
      group->owners[id == nullptr ? std::string(key) : text_of(*id)] = text_of(owner->value());
      found = true;
    });
  });
  return found;
}

// The first message that names, outside any collection, one of the owners.
void guess_me(const Recording& recording, StateGuess& state) {
  std::set<std::string> owners;
  for (const StateGuess::Group& group : state.groups) {
    for (const auto& [id, owner] : group.owners) owners.insert(owner);
  }
  for (const RecordedMessage& message : recording.messages) {
    for_each_leaf(message.body, [&](const std::string& pointer, const json::value& node) {
      const auto holds_it = [&](const StateGuess::Group& group) { return pointer.starts_with(group.at + '/'); };
      const bool named = node.is_string() || hints_at(name_at(pointer), {"you", "me", "player", "seat", "self"});
      if (message.sent || state.welcome != nullptr || !named || !owners.contains(text_of(node)) ||
          std::ranges::any_of(state.groups, holds_it))
        return;
      state.me = text_of(node);
      state.welcome = &message;
      state.me_pointer = pointer;
    });
  }
}

}  // namespace

StateGuess guess_state(const Recording& recording) {
  StateGuess state;
  std::vector<const json::value*> received;
  const json::value* sample = nullptr;
  for (const RecordedMessage& message : recording.messages) {
    if (message.sent) continue;
    received.push_back(&message.body);
    if (note_groups(message.body, state.groups)) sample = &message.body;
  }
  guess_me(recording, state);
  if (sample == nullptr || state.welcome == nullptr) {
    state.groups.clear();
    state.toml = "# No state was recognised. Without [state], commands are judged by their replies alone.\n";
    return state;
  }

  state.toml = fmt::format("[state]\nwhen = {} # guess\n", pattern_for(*sample, guess_tag(received)));
  std::set<std::string> balances;
  for_each_leaf(*sample, [&](const std::string& pointer, const json::value& node) {
    const auto holds_it = [&](const StateGuess::Group& group) { return pointer.starts_with(group.at + '/'); };
    if (node.is_array() || std::ranges::any_of(state.groups, holds_it)) return;
    const std::string name = name_at(pointer);
    if (node.is_number() &&
        hints_at(name, {"gold", "coin", "money", "credit", "cash", "mana", "energy", "wood", "gem", "balance"}) &&
        balances.insert(name).second)
      state.toml += fmt::format("balances.{} = {} # guess\n", name, toml_value(json::string(pointer)));
  });
  for (const char* name : {"gone", "removed", "deleted"}) {
    if (find_at(*sample, std::string("/") + name) == nullptr) continue;
    state.toml += fmt::format("gone = \"/{}\" # guess: state messages are deltas\n", name);
    break;
  }
  for (const StateGuess::Group& group : state.groups) {
    state.toml += fmt::format("entities.{} = {{ at = {}, id = \"{}\", owner = {} }} # guess\n", group.name,
                              toml_value(json::string(group.at)), group.id, toml_value(json::string(group.owner)));
  }
  return state;
}

}  // namespace foulplay
