#include <fmt/ranges.h>

#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

// In the order of Slot::Type.
constexpr auto type_keys = std::to_array<std::string_view>(
    {"own", "rival", "entity", "seat", "integer", "number", "one_of", "boolean", "text", "captured", "from", "fields"});

void read_fields(const Node& node, const Fields& variables, const Profile& profile, Slot& slot) {
  for (const auto& [name, member] : node.members()) {
    const Slot& field = slot.fields.emplace_back(read_slot(name, member, variables, profile));
    if (field.names_entity() || field.type == Slot::Type::from)
      member.fail("a field holds a number, a choice, text, a seat, a capture or more fields");
  }
  if (slot.fields.empty()) node.fail("expected at least one field");
}

void read_type(const Node& type, const Fields& variables, const Profile& profile, Slot& slot) {
  using enum Slot::Type;
  if (slot.names_entity()) slot.group = type.reference(profile.state.groups, "group in state.entities");
  if (slot.type == seat) slot.rivals_only = type.choice({"rival", "any"}) == 0;
  if (slot.numeric() || slot.type == text) slot.range = type.range();
  if (slot.type == text && (slot.range.low < 0 || slot.range.high > 1e6)) type.fail("lengths run from 0 to 1000000");
  if (slot.type == boolean && !type.flag()) type.fail("expected true");
  if (slot.type == from) slot.value = type.reference(profile.state.values, "value in state.values");
  if (slot.type == object) read_fields(type, variables, profile, slot);
  if (slot.type == captured) slot.variable = type.text();
  if (slot.type == captured && !variables.contains(slot.variable))
    type.fail(fmt::format("nothing captures it; the names here are {}", fmt::join(variables, ", ")));
  if (slot.type != one_of) return;
  for (const Node& choice : type.items()) slot.choices.push_back(choice.to_json());
  if (slot.choices.empty()) type.fail("expected at least one choice");
}

}  // namespace

Fields slot_names(const Command& command) {
  Fields names;
  for (const Slot& slot : command.slots) names.insert(slot.name);
  return names;
}

bool is_quantity(const Slot& slot) { return slot.numeric() && !slot.list && slot.tuple == 0; }

std::string slot_at(const Section& table, std::string_view key, const Command& command,
                    const std::function<bool(const Slot&)>& fits, std::string_view need) {
  const auto node = table.find(key);
  if (!node) return "";
  const Slot& slot = command.slots[node->reference(command.slots, "slot")];
  if (fits && !fits(slot)) node->fail("expected " + std::string(need));
  return slot.name;
}

Slot read_slot(const std::string& name, const Node& node, const Fields& variables, const Profile& profile) {
  constexpr double longest_list = 10'000;
  const Section table = node.table({"own",     "rival", "entity",   "seat",     "integer", "number", "one_of",
                                    "boolean", "text",  "captured", "from",     "fields",  "where",  "field",
                                    "unique",  "list",  "tuple",    "optional", "lenient", "example"});
  const auto given = [&](std::string_view key) { return table.find(key).has_value(); };
  if (std::ranges::count_if(type_keys, given) != 1)
    node.fail(fmt::format("a slot needs exactly one of {}", fmt::join(type_keys, ", ")));
  const auto* key = std::ranges::find_if(type_keys, given);
  Slot slot{.name = name, .type = static_cast<Slot::Type>(key - type_keys.begin())};
  read_type(table.at(*key), variables, profile, slot);
  if (const auto where = table.find("where"))
    slot.where = slot.type == Slot::Type::from ? where->pattern_with({"me"}) : where->pattern();
  if (const auto field = table.find("field")) {
    if (slot.type != Slot::Type::from) field->fail("this goes with `from`");
    slot.field = field->text() == "key" ? std::nullopt : std::optional(field->pointer());
  }
  table.read("list", slot.list, &Node::range);
  if (slot.list && (slot.list->low < 0 || slot.list->high < 1 || slot.list->high > longest_list))
    table.at("list").fail("lengths run from 0 to 10000");
  if (const auto unique = table.find("unique")) {
    if (!slot.list) unique->fail("this goes with `list` and `fields`");
    slot.unique = slot.fields[unique->reference(slot.fields, "field")].name;
  }
  if (const auto tuple = table.find("tuple")) {
    if (!slot.numeric()) tuple->fail("only numbers come in tuples");
    slot.tuple = tuple->integer(2, 16);
  }
  table.read("optional", slot.optional, &Node::flag);
  table.read("lenient", slot.lenient, &Node::flag);
  table.read("example", slot.example, &Node::to_json);
  return slot;
}

}  // namespace foulplay
