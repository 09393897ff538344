#include "harness/model/examples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/grammar/lut_chars.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <cmath>

namespace foulplay {
namespace {

double legal_number(const Command& command, const Slot& slot, int nth) {
  const Range range = slot.range;
  const double span = std::floor(range.high - range.low);
  const bool priced = std::ranges::count(command.costs, slot.name, &Amount::times) > 0;
  if (priced) return std::min(std::max(range.low, 1.0) + nth, range.high);
  // Away from both ends, where a fresh match's things tend to be; but an index is likeliest to exist at 0.
  constexpr double index_like = 16;
  const double start = span < index_like ? 0 : std::floor(span / 3);
  return range.low + std::fmod(start + std::floor(std::max(1.0, span / 23)) * nth, span + 1);
}

}  // namespace

std::string entity_symbol(const Profile& profile, const Slot& slot, std::string_view whose, int nth) {
  return fmt::format("@{}/{}/{}", whose, profile.state.groups[slot.group].name, nth);
}

std::string raw_symbol(std::string_view bytes) { return "@raw/" + percent_encoded(bytes); }

std::string percent_encoded(std::string_view bytes) {
  constexpr auto readable = boost::urls::unreserved_chars + boost::urls::grammar::lut_chars("{}[]\":,+ ");
  return boost::urls::encode(bytes, readable);
}

std::string percent_decoded(std::string_view text) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  return encoded ? encoded->decode() : std::string(text);
}

json::value json_number(double number) {
  return number == std::floor(number) && std::abs(number) < 9e18 ? json::value(static_cast<std::int64_t>(number))
                                                                 : json::value(number);
}

json::value legal_item(const Profile& profile, const Command& command, const Slot& slot, int nth) {
  using enum Slot::Type;
  switch (slot.type) {
    case own:
      return json::string(entity_symbol(profile, slot, "own", nth));
    case rival:
      return json::string(entity_symbol(profile, slot, "rival", nth));
    case entity:
      return json::string(entity_symbol(profile, slot, "seen", nth));
    case seat:
      return "@their/me";
    case one_of:
      return slot.choices[nth % slot.choices.size()];
    case boolean:
      return nth % 2 == 1;
    case text:
      if (command.audience && slot.range.contains(marked_text_size)) return json::string("@marked/" + command.name);
      return json::string(fmt::format("@letters/{}", std::min(slot.range.low + 3 + nth, slot.range.high)));
    case captured:
      return json::string("@my/" + slot.variable);
    case from:
      return json::string(fmt::format("@item/{}", nth));
    case object: {
      json::object members;
      for (const Slot& field : slot.fields)
        members[field.name] =
            field.example.value_or(holding(profile, command, field, legal_item(profile, command, field, nth)));
      return members;
    }
    default:
      break;
  }
  if (slot.tuple == 0) return json_number(legal_number(command, slot, nth));
  // Along a curve, so that a list of them is not a straight line.
  json::array tuple;
  for (int index = 0; index < static_cast<int>(slot.tuple); ++index)
    tuple.push_back(json_number(legal_number(command, slot, nth + index * nth * nth)));
  return tuple;
}

json::value holding(const Profile& profile, const Command& command, const Slot& slot, const json::value& item) {
  if (!slot.list) return item;
  json::array items(1, item);
  while (static_cast<double>(items.size()) < slot.list->low)
    items.push_back(legal_item(profile, command, slot, static_cast<int>(items.size())));
  return items;
}

json::value legal_value(const Profile& profile, const Command& command, const Slot& slot) {
  if (slot.example) return *slot.example;
  // A second slot over the same entities gets another one: a unit cannot follow itself.
  const auto twin = [&](const Slot& other) {
    return other.type == slot.type &&
           (slot.type == Slot::Type::from ? other.value == slot.value && other.where == slot.where
                                          : slot.names_entity() && other.group == slot.group);
  };
  const auto nth = static_cast<int>(std::count_if(command.slots.data(), &slot, twin));
  return holding(profile, command, slot, legal_item(profile, command, slot, nth));
}

}  // namespace foulplay
