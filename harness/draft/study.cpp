#include "harness/draft/study.hpp"

#include "harness/model/profile.hpp"

namespace foulplay {

bool DraftedSlot::is_plain() const {
  const auto is_one = [](const json::object& slot) {
    return slot.contains("one_of") || (slot.contains("example") && !slot.contains("text"));
  };
  return is_one(declaration) ||
         (has("fields") && std::ranges::all_of(declaration.at("fields").get_object(),
                                               [&](const auto& field) { return is_one(field.value().get_object()); }));
}

const DraftedSlot* DraftedCommand::slot_with(std::string_view key) const {
  const auto found = std::ranges::find_if(slots, [&](const DraftedSlot& slot) { return slot.has(key); });
  return found == slots.end() ? nullptr : &*found;
}

json::object DraftedCommand::args_of(const RecordedMove& use) const {
  json::object args;
  for (const DraftedSlot& slot : slots) {
    const json::value* value = find_at(use.sent->body, slot.pointer);
    if (slot.is_plain() && value != nullptr && *value != *find_at(model->sent->body, slot.pointer))
      args[slot.name] = *value;
  }
  return args;
}

json::value DraftedCommand::call(const RecordedMove& use) const {
  const json::object args = args_of(use);
  return args.empty() ? json::value(name) : json::value(json::object{{"command", name}, {"args", args}});
}

const json::value* Study::find(const RecordedMessage& message, const std::string& pointer) const {
  return find_at(message.body, player(message) == none ? pointer : personal(pointer, last_names[player(message)]));
}

const Trail* Study::trail(std::string_view pointer, const json::value& value) const {
  const auto found = trails.find(identifier_key(pointer, value).value_or(""));
  return found == trails.end() ? nullptr : &found->second;
}

const RecordedMove* Study::cause(const RecordedMessage* message) const {
  const auto found = causes.find(message);
  return found == causes.end() ? nullptr : found->second;
}

bool Study::reaches_the_room(const RecordedMove& move) const {
  return std::ranges::any_of(move.effects,
                             [&](const RecordedMessage* effect) { return room_kinds.contains(effect->kind); });
}

DraftedCommand* Study::command(const std::string& kind) {
  const auto found =
      std::ranges::find_if(commands, [&](const DraftedCommand& each) { return each.model->kind() == kind; });
  return found == commands.end() ? nullptr : &*found;
}

void Study::guessed(const std::string& key) {
  if (std::ranges::count(top.guessed, key) == 0) top.guessed.push_back(key);
}

}  // namespace foulplay
