#include "harness/codec/shape_match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/codec/delimited.hpp"
#include "harness/codec/dialect.hpp"

namespace foulplay {
namespace {

bool same_type(const json::value& a, const json::value& b) {
  return a.kind() == b.kind() || (a.is_number() && b.is_number());
}

bool repeats_a_field(const json::array& items, std::string_view field) {
  Fields seen;
  return std::ranges::any_of(items, [&](const json::value& item) {
    const json::value* value = find_at(item, child_pointer("", field));
    return value != nullptr && !seen.insert(text_of(*value)).second;
  });
}

}  // namespace

ShapeMatch::ShapeMatch(const Situation& situation, const Command* command, const json::value& shape,
                       const json::value& value)
    : situation_(situation), command_(command) {
  match(shape, &value, "");
}

void ShapeMatch::depart(std::string_view what, std::string_view where) {
  ++departures;
  if (schema_fault.empty()) schema_fault = fmt::format("{} at {}", what, where.empty() ? "the top" : where);
}

void ShapeMatch::foul(Foul kind, std::string_view where) {
  if (kind <= call.foul) return;
  call.foul = kind;
  call.slot = where;
}

void ShapeMatch::foul(Foul kind, const Slot& slot) {
  if (kind == Foul::type) depart("a missing or mistyped field", slot.pointer);
  if (slot.lenient) {
    call.doubt(fmt::format("a value outside the declaration of the lenient `{}`", slot.name));
  } else {
    foul(kind, slot.name);
  }
}

void ShapeMatch::match(const json::value& shape, const json::value* value, const std::string& pointer) {
  const Profile& profile = situation_.profile;
  const bool optional = profile.optional_members.contains(pointer);
  if (value == nullptr && optional) return;
  if (const auto name = hole_name(shape)) return match_hole(*name, value, pointer);
  if (shape == "${seq}") {
    seq = value != nullptr && value->is_string() ? number_after("", value->get_string()) : std::nullopt;
    if (seq && profile.seq.contains(static_cast<double>(*seq))) return;
    seq.reset();
    return match_hole("seq", nullptr, pointer);
  }
  if (shape.is_primitive()) {
    return match_fixed(is_interpolated(shape) ? fill_shape(shape, situation_.variables.at(situation_.seat)) : shape,
                       value, pointer, optional);
  }
  const bool batch = command_ == nullptr && profile.envelope && pointer == profile.batch_pointer;
  if (value != nullptr && !value->is_array() && !batch && shape.is_array() && shape.get_array().size() == 1) {
    // A lone argument in place of the list of one has a legal reading, which frameworks take.
    depart("a mistyped field", pointer);
    call.doubt("a lone argument in place of a list");
    match_items(shape.get_array(), json::array(1, *value), pointer);
  } else if (value == nullptr || value->kind() != shape.kind()) {
    depart("a missing or mistyped field", pointer);
    // A container with nothing in it, or nothing but what is optional, carries nothing that the server needs.
    bool empty = true;
    walk(shape, "", [&](const std::string& place, const json::value& node) {
      const Slot* slot = command_ == nullptr ? nullptr : command_->slot(hole_name(node).value_or(""));
      empty &= place.empty() || (slot != nullptr && slot->optional);
    });
    call.doubtful |= empty;
    if (!empty) foul(Foul::type, pointer);
  } else if (shape.is_object()) {
    match_members(shape.get_object(), value->get_object(), pointer);
  } else if (!batch) {
    match_items(shape.get_array(), value->get_array(), pointer);
  }
}

// An item too many is like an unknown field: a function ignores the arguments that it has no name for.
void ShapeMatch::match_items(const json::array& shape, const json::array& items, const std::string& pointer) {
  for (std::size_t index = 0; index < shape.size(); ++index)
    match(shape[index], items.if_contains(index), child_pointer(pointer, std::to_string(index)));
  for (std::size_t index = shape.size(); index < items.size(); ++index) {
    depart("an item too many", pointer);
    note_claims(items[index]);
  }
}

void ShapeMatch::match_members(const json::object& shape, const json::object& members, const std::string& pointer) {
  for (const auto& [key, expected] : shape) match(expected, members.if_contains(key), child_pointer(pointer, key));
  for (const auto& [key, member] : members) {
    if (shape.contains(key)) continue;
    depart("an unknown field", pointer);
    note_claims(member);
  }
}

void ShapeMatch::match_hole(std::string_view name, const json::value* value, const std::string& pointer) {
  if (const Slot* slot = command_ == nullptr ? nullptr : command_->slot(name)) return match_slot(*slot, value);
  if (name == "n") return match_fixed(0, value, pointer, true);
  if (name != "seq") {
    const json::value* own = situation_.variables.at(situation_.seat).if_contains(name);
    if (own == nullptr || own->is_null()) own = situation_.variables.front().if_contains(name);
    return match_fixed(own == nullptr ? json::value() : *own, value, pointer, true);
  }
  const auto number = value == nullptr || !is_integer(*value, pointer) ? std::nullopt : number_of(*value);
  if (number && situation_.profile.seq.contains(*number)) {
    seq = static_cast<std::int64_t>(*number);
  } else {
    depart("a bad sequence number", pointer);
    call.doubt(std::string(odd_sequence_number));
  }
}

// A constant, or a value that the seat was given. With `free`, another value of its type is no schema fault.
void ShapeMatch::match_fixed(const json::value& expected, const json::value* value, const std::string& pointer,
                             bool free) {
  if (value != nullptr && *value == expected) return;
  if (value == nullptr || !free || !same_type(*value, expected) ||
      (expected.is_int64() && !is_integer(*value, pointer))) {
    depart("a missing or wrong field", pointer);
  }
  if (value != nullptr) note_claims(*value);
  if (free && (!expected.is_number() || !situation_.profile.refreshed.empty())) ++departures;
  if (!free) call.doubt("a missing or altered constant at " + pointer);
}

void ShapeMatch::match_slot(const Slot& slot, const json::value* value) {
  if (value == nullptr) {
    if (!slot.optional) foul(Foul::type, slot);
    return;
  }
  if (!slot.optional || !value->is_null()) call.args[slot.name] = *value;
  match_value(slot, value);
}

void ShapeMatch::match_value(const Slot& slot, const json::value* value) {
  if (slot.optional && value->is_null()) {
    // Many servers take null for absent.
    depart("a mistyped field", slot.pointer);
    call.doubtful = true;
  } else if (!slot.list) {
    match_item(slot, *value);
  } else if (const auto* items = value->if_array()) {
    if (!slot.list->contains(static_cast<double>(items->size()))) foul(Foul::range, slot);
    for (const json::value& item : *items) match_item(slot, item);
    if (!slot.unique.empty() && repeats_a_field(*items, slot.unique)) foul(Foul::range, slot);
  } else {
    foul(Foul::type, slot);
  }
}

// A foul in a field is the slot's.
void ShapeMatch::match_fields(const Slot& slot, const json::value& item) {
  if (!item.is_object()) return foul(Foul::type, slot);
  for (Slot field : slot.fields) {
    const json::value* value = item.get_object().if_contains(field.name);
    field.pointer = slot.pointer;
    field.name = slot.name;
    field.lenient |= slot.lenient;
    if (value != nullptr) match_value(field, value);
    if (value == nullptr && !field.optional) foul(Foul::type, field);
  }
  for (const auto& member : item.get_object()) {
    if (index_by_name(slot.fields, member.key()) == none) depart("an unknown field", slot.pointer);
  }
}

void ShapeMatch::match_item(const Slot& slot, const json::value& item) {
  if (slot.type == Slot::Type::object) return match_fields(slot, item);
  if (slot.tuple == 0) return match_scalar(slot, item);
  if (!item.is_array() || item.get_array().size() != slot.tuple) return foul(Foul::type, slot);
  for (const json::value& part : item.get_array()) match_scalar(slot, part);
}

void ShapeMatch::match_scalar(const Slot& slot, const json::value& item) {
  const auto typed_like = [&](const json::value* model) {
    const bool fits =
        model == nullptr || model->is_null() ? item.is_string() || item.is_number() : same_type(*model, item);
    if (model != nullptr && model->is_double()) return fits;
    // 7.0 names entity 7 in JavaScript and nothing in most other places.
    call.doubtful |= item.is_double();
    return fits && (!item.is_number() || is_integer(item, slot.pointer));
  };
  bool typed = true;
  bool in_range = true;
  if (slot.names_entity()) {
    const auto model = situation_.roster.lower_bound({slot.group, ""});
    typed =
        typed_like(model != situation_.roster.end() && model->first.group == slot.group ? &model->second->id : nullptr);
  } else if (slot.type == Slot::Type::seat) {
    typed = typed_like(situation_.variables.front().if_contains("me"));
  } else if (slot.type == Slot::Type::captured) {
    const json::value* own = situation_.variables.at(situation_.seat).if_contains(slot.variable);
    typed = own != nullptr && own->is_structured() ? same_type(*own, item) : typed_like(own);
    // Another may be as good: the id of another room, say.
    if (own == nullptr || *own != item) call.doubt(fmt::format("a `{}` that its sender was never given", slot.name));
  } else if (slot.type == Slot::Type::from) {
    const json::array offered = items_on_offer(slot, situation_.views.at(situation_.eyes));
    typed = offered.empty()                   ? true
            : offered.front().is_structured() ? same_type(offered.front(), item)
                                              : typed_like(&offered.front());
    call.doubtful |= offered.empty();
  } else if (slot.numeric()) {
    typed = slot.type == Slot::Type::number ? item.is_number() : is_integer(item, slot.pointer);
    in_range = slot.range.contains(number_of(item).value_or(0));
  } else if (slot.type == Slot::Type::one_of) {
    typed = std::ranges::any_of(slot.choices, [&](const json::value& choice) { return same_type(choice, item); });
    // An enum's value that has no name.
    typed |= situation_.profile.dialect.schema && item.is_int64();
    in_range = std::ranges::any_of(slot.choices, [&](const json::value& choice) { return same(choice, item); });
  } else if (slot.type == Slot::Type::boolean) {
    typed = item.is_bool();
  } else if (const auto* text = item.if_string()) {
    in_range = slot.range.contains(static_cast<double>(text->size()));
    // A server may refuse, strip or escape its wire's own separators.
    call.doubtful |= std::ranges::any_of(situation_.profile.dialect.separators, [&](const std::string& separator) {
      return text->find(separator) != json::string::npos;
    });
    // Servers count bytes, code points or UTF-16 units, which agree only on ASCII.
    if (std::ranges::any_of(*text, [](unsigned char byte) { return byte >= 0x80; })) in_range = call.doubtful = true;
  } else {
    typed = false;
  }
  if (!typed && situation_.profile.dialect.encoding == Encoding::delimited && item.is_string() &&
      spells_a_number(item.get_string()))
    return call.doubt(fmt::format("a `{}` whose number is spelt in an unusual way", slot.name));
  if (!typed || !in_range) foul(typed ? Foul::range : Foul::type, slot);
}

// By value, as JavaScript has it. A strict server also wants it written as an integer, and within its width.
bool ShapeMatch::is_integer(const json::value& value, std::string_view where) {
  const auto number = number_of(value);
  if (!number || *number != std::floor(*number)) return false;
  const auto& width = situation_.profile.promises.integers;
  if (value.is_double() && *number == 0 && std::signbit(*number)) {
    unclear = true;
  } else if (value.is_double() || (width && !width->contains(*number))) {
    depart("a number that is not a plain integer", where);
  }
  return true;
}

void ShapeMatch::note_claims(const json::value& value) {
  const json::object& own = situation_.variables.at(situation_.seat);
  walk(value, "", [&](const std::string&, const json::value& node) {
    for (const auto& [name, theirs] : situation_.variables.at(rival_of(situation_.seat))) {
      const json::value* mine = own.if_contains(name);
      call.claims_rival |= node == theirs && (mine == nullptr || *mine != theirs) &&
                           (name == "me" || !situation_.profile.refreshed.contains(name));
    }
  });
}

}  // namespace foulplay
