#include "harness/generate/random_play.hpp"

#include <cmath>

#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

json::value random_item(const Profile& profile, const Command& command, const Slot& slot, Dice& dice) {
  const bool priced = std::ranges::count(command.costs, slot.name, &Amount::times) > 0;
  if (!slot.numeric() || priced) return legal_item(profile, command, slot, dice.below(priced ? 3 : 12));
  const auto number = [&] {
    return json_number(slot.range.low +
                       std::floor(dice.fraction() * (std::floor(slot.range.high - slot.range.low) + 1)));
  };
  if (slot.tuple == 0) return number();
  json::array tuple;
  while (tuple.size() < slot.tuple) tuple.push_back(number());
  return tuple;
}

}  // namespace

json::value random_legal_value(const Profile& profile, const Command& command, const Slot& slot, Dice& dice) {
  if (!slot.list) return random_item(profile, command, slot, dice);
  json::array items;
  const double length = std::min(std::max(slot.list->low, 1.0) + dice.below(3), slot.list->high);
  while (static_cast<double>(items.size()) < length) items.push_back(random_item(profile, command, slot, dice));
  return items;
}

Call random_legal_call(const Profile& profile, const Command& command, Dice& dice) {
  Call call{command.name};
  // Which are legal is known only in play.
  if (command.is_conditional() || !command.arguments.empty()) return call;
  for (const Slot& slot : command.slots) call.args[slot.name] = random_legal_value(profile, command, slot, dice);
  return call;
}

}  // namespace foulplay
