#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

// The stranger alone, then at each place among one's own, and last in the longest list that is likely to fit.
std::vector<json::value> placements(const Profile& profile, const Command& command, const Slot& slot,
                                    const json::value& stranger) {
  std::vector<json::value> values{holding(profile, command, slot, stranger)};
  if (!slot.list) return values;
  const auto among_own = [&](int length, int place) {
    json::array items;
    for (int index = 0; index < length; ++index)
      items.push_back(index == place ? stranger : legal_item(profile, command, slot, index));
    values.emplace_back(std::move(items));
  };
  const int short_length = static_cast<int>(std::min(std::max(3.0, slot.list->low), slot.list->high));
  for (int place = 0; place < short_length && short_length > 1; ++place) among_own(short_length, place);
  const int long_length = static_cast<int>(std::min(slot.list->high, 64.0));
  if (long_length > short_length) among_own(long_length, long_length - 1);
  return values;
}

void probe_ownership(Script& script) {
  const Profile& profile = script.profile;
  for (const Command& command : profile.commands) {
    for (const Slot& slot : command.slots) {
      if (slot.type != Slot::Type::own) continue;
      Steps fouls;
      for (const std::string_view whose : {"rival", "hidden", "neutral"}) {
        if (whose == "hidden" && !profile.promises.fog) continue;
        const json::string stranger(entity_symbol(profile, slot, whose));
        for (const json::value& value : placements(profile, command, slot, stranger))
          fouls.push_back(send(with(command, slot, value)));
      }
      // Another entity, and the other way round: a check may be wrong for one kind or one seat alone.
      for (const auto [nth, seat] : {std::pair(1, 0), {2, 0}, {0, 1}}) {
        fouls.push_back(
            send(with(command, slot,
                      holding(profile, command, slot, json::string(entity_symbol(profile, slot, "rival", nth)))),
                 seat));
      }
      script.add_cases("seat.ownership", command, "a rival's entity in `" + slot.name + "`", fouls, slot.lenient);
    }
  }
}

const RegisteredProbes ownership_probes({.derive = probe_ownership, .rank = 150});

}  // namespace
}  // namespace foulplay
