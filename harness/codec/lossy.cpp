#include "harness/codec/lossy.hpp"

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "harness/codec/delimited.hpp"

namespace foulplay {
namespace {

const Slot* slot_at_hole(const json::value& shape, const Command* command) {
  const auto name = hole_name(shape);
  return name && command != nullptr ? command->slot(*name) : nullptr;
}

void take_if_alike(const json::value& model, json::value& value) {
  if (text_of(model) == text_of(value)) value = model;
}

void restore_item(const Slot& slot, const Situation& situation, json::value& item) {
  if (slot.type == Slot::Type::text)
    item = to_delimited(item, std::span(situation.profile.dialect.separators).subspan(1));
  for (const json::value& choice : slot.type == Slot::Type::boolean ? json::array{false, true} : slot.choices)
    take_if_alike(choice, item);
  for (const json::object& variables : situation.variables) {
    const json::value* model = variables.if_contains(slot.type == Slot::Type::seat ? "me" : slot.variable);
    if (model != nullptr) take_if_alike(*model, item);
  }
  if (const auto entity = situation.roster.find({slot.group, text_of(item)}); entity != situation.roster.end())
    item = entity->second->id;
}

bool holds_word(std::string_view payload, const std::string& word) {
  const auto continues = [&](std::size_t at) {
    return at < payload.size() &&
           (std::isalnum(static_cast<unsigned char>(payload[at])) != 0 || payload[at] == '.' || payload[at] == '-');
  };
  for (std::size_t at = payload.find(word); at != std::string_view::npos; at = payload.find(word, at + 1)) {
    if (!word.empty() && !continues(at - 1) && !continues(at + word.size())) return true;
  }
  return false;
}

}  // namespace

void restore_types(const json::value& shape, const Command* command, const Situation& situation, json::value& value) {
  if (const Slot* slot = slot_at_hole(shape, command)) {
    if (slot->list && !value.is_array()) value = value == "" ? json::array() : json::array(1, value);
    if (!slot->list) return restore_item(*slot, situation, value);
    for (json::value& item : value.get_array()) restore_item(*slot, situation, item);
  } else if (const auto* fields = shape.if_array()) {
    if (!value.is_array()) value = json::array(1, value);
    for (std::size_t index = 0; index < std::min(fields->size(), value.get_array().size()); ++index)
      restore_types((*fields)[index], command, situation, value.get_array()[index]);
  } else {
    take_if_alike(fill_shape(shape, situation.variables.at(situation.seat)), value);
  }
}

bool settle_defaults(const json::value& shape, const Command* command, json::value& value) {
  if (!shape.is_object() || !value.is_object()) return true;
  json::object& members = value.get_object();
  for (auto* member = members.begin(); member != members.end();) {
    const json::value* wanted = shape.get_object().if_contains(member->key());
    const Slot* slot = wanted == nullptr ? nullptr : slot_at_hole(*wanted, command);
    const bool by_default = is_blank(member->value());
    member =
        by_default && (wanted == nullptr || (slot != nullptr && slot->optional)) ? members.erase(member) : member + 1;
  }
  bool whole = true;
  for (const auto& [key, wanted] : shape.get_object()) {
    const Slot* slot = slot_at_hole(wanted, command);
    json::value* member = members.if_contains(key);
    whole &= member == nullptr ? slot != nullptr && slot->optional : settle_defaults(wanted, command, *member);
  }
  return whole;
}

bool spells_out(std::string_view payload, const Invocation& call, const Situation& situation) {
  if (call.command == none || call.doubtful) return false;
  const Command& command = situation.profile.commands[call.command];
  for (const Slot& slot : command.slots) {
    for (const EntityKey& key : keys_named(call.args, slot)) {
      if (!situation.roster.contains(key) && !holds_word(payload, key.id)) return false;
    }
  }
  if (call.foul == Foul::fair) return true;
  const Slot* slot = command.slot(call.slot);
  const json::value* value = call.args.if_contains(call.slot);
  if (slot == nullptr || value == nullptr || value->is_structured() || situation.profile.dialect.binary()) return false;
  const std::string text = text_of(*value);
  // As text, "5" is 5, and anything is a string.
  const bool passes_for_legal = !slot->numeric() || (value->is_string() && (read_json(text) || spells_a_number(text)));
  return holds_word(payload, text) && (call.foul == Foul::range || !passes_for_legal);
}

}  // namespace foulplay
