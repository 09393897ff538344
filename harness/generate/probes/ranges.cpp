#include <fmt/core.h>

#include <cmath>

#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

constexpr double longest_tried = 2000;

json::array outside(const Profile& profile, const Command& command, const Slot& slot) {
  json::array items;
  const Range range = slot.range;
  if (slot.numeric()) {
    const json::value legal = legal_item(profile, command, slot, 0);
    const double inside = number_of(legal.is_array() ? legal.get_array().front() : legal).value_or(0);
    // The last three are legal again once cut down to 8, 16 or 32 bits.
    for (const double number :
         std::set{range.low - 1, range.high + 1, 0.0, -1.0, -inside, range.high * 10 + 7, -2147483648.0, 2147483647.0,
                  inside + 256, inside + 65536, inside + 4294967296.0}) {
      if (range.contains(number)) continue;
      if (slot.tuple == 0) items.push_back(json_number(number));
      for (std::size_t part = 0; part < slot.tuple; ++part)
        items.emplace_back(legal).get_array()[part] = json_number(number);
    }
  } else if (slot.type == Slot::Type::one_of) {
    const json::value& first = slot.choices.front();
    items = first.is_string() ? json::array{"foulplay", "", text_of(first) + "x", " " + text_of(first)}
                              : json::array{-1, 9999};
  } else if (slot.type == Slot::Type::text) {
    items.emplace_back(fmt::format("@letters/{}", range.high + 1));
    if (range.low > 0) items.emplace_back(fmt::format("@letters/{}", range.low - 1));
  }
  return items;
}

json::array list_of(const Profile& profile, const Command& command, const Slot& slot, double length) {
  json::array items;
  for (int index = 0; index < length; ++index) items.push_back(legal_item(profile, command, slot, index));
  return items;
}

Steps out_of_range(const Profile& profile, const Command& command, const Slot& slot) {
  Steps fouls;
  for (const json::value& item : outside(profile, command, slot)) {
    fouls.push_back(send(with(command, slot, holding(profile, command, slot, item))));
    if (!slot.list || slot.list->high < 2) continue;
    json::array items = list_of(profile, command, slot, std::max(slot.list->low, 2.0));
    items.back() = item;
    fouls.push_back(send(with(command, slot, items)));
  }
  if (!slot.list) return fouls;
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

}  // namespace

void probe_ranges(Script& script) {
  for (const Command& command : script.profile.commands) {
    for (const Slot& slot : command.slots) {
      script.add_cases("input.range", command, "`" + slot.name + "` out of range",
                       out_of_range(script.profile, command, slot), slot.lenient);
      const Steps edges = at_the_edges(script.profile, command, slot);
      if (!edges.empty())
        script.add("input.range", command.name, "`" + slot.name + "` at its limits", set_up(command) + edges, true);
    }
  }
}

}  // namespace foulplay
