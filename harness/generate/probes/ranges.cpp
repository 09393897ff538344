#include <fmt/core.h>

#include <boost/algorithm/string/predicate.hpp>
#include <cmath>

#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

constexpr double longest_tried = 2000;

// What the server shows in a field that has the slot's name, or that has held one of its choices.
json::array shown_but_unlisted(const Profile& profile, const Slot& slot) {
  constexpr std::size_t most = 16;
  const auto is_listed = [&](const std::string& word) {
    return std::ranges::any_of(slot.choices,
                               [&](const json::value& choice) { return boost::iequals(text_of(choice), word); });
  };
  json::array words;
  for (const bool by_name : {true, false}) {
    for (const auto& [field, shown] : profile.shown_words) {
      if (by_name != (field == slot.name) || (!by_name && std::ranges::none_of(shown, is_listed))) continue;
      for (const std::string& word : shown) {
        if (!is_listed(word) && words.size() < most && std::ranges::count(words, json::value(word)) == 0)
          words.emplace_back(word);
      }
    }
  }
  return words;
}

json::array outside(const Profile& profile, const Command& command, const Slot& slot) {
  json::array items;
  const Range range = slot.range;
  if (slot.numeric()) {
    const json::value legal = legal_item(profile, command, slot, 0);
    const double inside = number_of(legal.is_array() ? legal.get_array().front() : legal).value_or(0);
    // The last three are legal again once cut down to 8, 16 or 32 bits.
    std::set numbers{range.low - 1,        range.high + 1, 0.0,          -1.0,         -inside,
                     range.high * 10 + 7,  -2147483648.0,  2147483647.0, inside + 256, inside + 65536,
                     inside + 4294967296.0};
    // Negative numbers, to a server that reads an unsigned field as a signed one.
    if (profile.dialect.lossy() && profile.dialect.binary())
      numbers.insert({128, 255, 32768, 65535, 2147483648.0, 4294967295.0});
    for (const double number : numbers) {
      if (range.contains(number)) continue;
      if (slot.tuple == 0) items.push_back(json_number(number));
      for (std::size_t part = 0; part < slot.tuple; ++part)
        items.emplace_back(legal).get_array()[part] = json_number(number);
    }
  } else if (slot.type == Slot::Type::one_of) {
    const json::value& first = slot.choices.front();
    items = first.is_string() ? json::array{"foulplay", "", text_of(first) + "x", " " + text_of(first)}
                              : json::array{-1, 9999};
    for (const json::value& word : first.is_string() ? shown_but_unlisted(profile, slot) : json::array())
      items.push_back(word);
    if (profile.dialect.schema) items.insert(items.end(), {-1, slot.choices.size(), slot.choices.size() + 1, 9999});
  } else if (slot.type == Slot::Type::text) {
    items.emplace_back(fmt::format("@letters/{}", range.high + 1));
    if (range.low > 0) items.emplace_back(fmt::format("@letters/{}", range.low - 1));
  } else if (slot.type == Slot::Type::from) {
    items = {"@item/0/unfit", "@item/1/unfit", "@item/0/theirs", "foulplay", -1, 9999};
  }
  for (const Slot& field : slot.fields) {
    for (const json::value& value : outside(profile, command, field))
      items.emplace_back(legal_item(profile, command, slot, 0)).get_object()[field.name] =
          holding(profile, command, field, value);
  }
  return items;
}

json::array list_of(const Profile& profile, const Command& command, const Slot& slot, double length) {
  json::array items;
  for (int index = 0; index < length; ++index) items.push_back(legal_item(profile, command, slot, index));
  return items;
}

// The example list, with the odd field of `odd_item` put in its first item, and in its last.
std::vector<Call> examples_with(const Profile& profile, const Command& command, const Slot& slot,
                                const json::value& odd_item) {
  const json::value usual = legal_item(profile, command, slot, 0);
  const json::array example = slot.example.value_or(json::array()).as_array();
  std::vector<Call> calls;
  for (const std::size_t place : std::set<std::size_t>{0, example.size() - 1}) {
    if (place >= example.size() || !example[place].is_object()) continue;
    json::array items = example;
    for (const auto& [field, value] : odd_item.as_object()) {
      if (value != usual.at(field)) items[place].get_object()[field] = value;
    }
    calls.push_back(with(command, slot, items));
  }
  return calls;
}

Steps out_of_range(const Profile& profile, const Command& command, const Slot& slot) {
  Steps fouls;
  for (const json::value& item : outside(profile, command, slot)) {
    fouls.push_back(send(with(command, slot, holding(profile, command, slot, item))));
    // A list of objects may have a rule of its own, such as a total, that only the example keeps.
    if (slot.type == Slot::Type::object && slot.list && slot.example && slot.example->is_array()) {
      for (const Call& call : examples_with(profile, command, slot, item)) fouls.push_back(send(call));
    }
    if (!slot.list || slot.list->high < 2) continue;
    json::array items = list_of(profile, command, slot, std::max(slot.list->low, 2.0));
    items.back() = item;
    fouls.push_back(send(with(command, slot, items)));
  }
  if (!slot.list) return fouls;
  if (!slot.unique.empty())
    fouls.push_back(send(with(command, slot, json::array(2, legal_item(profile, command, slot, 0)))));
  for (const double length : std::set{0.0, slot.list->low - 1, slot.list->high + 1}) {
    if (length >= 0 && length <= longest_tried && !slot.list->contains(length))
      fouls.push_back(send(with(command, slot, list_of(profile, command, slot, length))));
  }
  return fouls;
}

// The legal ends of each range, where an off-by-one in an array or a table shows.
Steps at_the_edges(const Profile& profile, const Command& command, const Slot& slot) {
  Steps steps;
  const auto play = [&](const json::value& value) { steps = steps + Steps{send(with(command, slot, value)), check()}; };
  if (slot.numeric() && slot.tuple == 0) {
    for (const double end : {slot.range.low, slot.range.high}) play(holding(profile, command, slot, json_number(end)));
  }
  for (const json::value& choice : slot.choices) play(holding(profile, command, slot, choice));
  if (slot.list && slot.list->high <= longest_tried) play(list_of(profile, command, slot, slot.list->high));
  return steps;
}

void probe_ranges(Script& script) {
  for (const Command& command : script.profile.commands) {
    for (const Slot& slot : command.slots) {
      script.add_cases("input.range", command, "`" + slot.name + "` out of range",
                       out_of_range(script.profile, command, slot), slot.lenient || slot.type == Slot::Type::from);
      const Steps edges = at_the_edges(script.profile, command, slot);
      if (!edges.empty())
        script.add("input.range", command.name, "`" + slot.name + "` at its limits", set_up(command) + edges, true);
    }
  }
}

const RegisteredProbes ranges_probes({.derive = probe_ranges, .rank = 210});

}  // namespace
}  // namespace foulplay
