#include "harness/oracle/changes.hpp"

namespace foulplay {
namespace {

void compare_entity(int seat, const Entity& before, const Entity& after, const Mask& mask,
                    std::vector<Change>& changes) {
  if (&before == &after || before.body == after.body) return;
  const auto compare = [&](std::string_view field) {
    const std::string pointer = child_pointer("", field);
    const json::value* was = find_at(before.body, pointer);
    const json::value* is = find_at(after.body, pointer);
    // Absent and null say the same.
    const json::value nothing;
    if (same(was != nullptr ? *was : nothing, is != nullptr ? *is : nothing) || mask.covers(after.key, field)) return;
    changes.push_back(
        {seat, after.key, std::string(field), was != nullptr ? *was : nullptr, is != nullptr ? *is : nullptr});
  };
  std::set<std::string, std::less<>> fields;
  for (const json::value* body : {&before.body, &after.body}) {
    if (const auto* members = body->if_object()) {
      for (const auto& member : *members) fields.emplace(member.key());
    } else if (const auto* items = body->if_array()) {
      for (std::size_t index = 0; index < items->size(); ++index) fields.insert(std::to_string(index));
    }
  }
  for (const std::string& field : fields) compare(field);
}

void compare_entities(int seat, const View& before, const View& after, Mask& mask, std::vector<Change>& changes) {
  for (const auto& [key, was] : before.entities) {
    if (!before.owns(*was)) continue;
    if (const auto is = after.entities.find(key); is != after.entities.end()) {
      compare_entity(seat, *was, *is->second, mask, changes);
    } else if (!mask.covers(key, vanishes)) {
      changes.push_back({seat, key, std::string(vanishes)});
    }
  }
  for (const auto& [key, is] : after.entities) {
    const auto was = before.entities.find(key);
    if (!after.owns(*is) || (was != before.entities.end() && before.owns(*was->second))) continue;
    if (mask.covers(seat, appears)) {
      mask.adopt(key);
    } else {
      changes.push_back({seat, key, std::string(appears)});
    }
  }
}

// The entities that are not the viewer's own. A change in one is its owner's, or else the room's.
void compare_others(const Views& all, const View& before, const View& after, int viewer, const Mask& mask,
                    std::vector<Change>& changes) {
  std::vector<Change> found;
  const auto attribute = [&](const Entity& entity) {
    const auto* owner = std::ranges::find_if(
        all, [&](const View& view) { return view.owns(entity) && view.standing < Standing::stranger; });
    for (Change& change : std::exchange(found, {})) {
      change.shared = owner == all.end();
      change.seat = change.shared ? viewer : static_cast<int>(owner - all.begin());
      const auto alike = [&](const Change& other) {
        return other.entity == change.entity && other.field == change.field;
      };
      if (changes.size() < 1000 && !mask.covers(change.seat, change.field) && std::ranges::none_of(changes, alike))
        changes.push_back(std::move(change));
    }
  };
  for (const auto& [key, was] : before.entities) {
    if (before.owns(*was)) continue;
    if (const auto is = after.entities.find(key); is != after.entities.end()) {
      compare_entity(viewer, *was, *is->second, mask, found);
    } else if (!mask.covers(key, vanishes)) {
      found.push_back({viewer, key, std::string(vanishes)});
    }
    attribute(*was);
  }
  for (const auto& [key, is] : after.entities) {
    if (after.owns(*is) || before.entities.contains(key)) continue;
    found.push_back({viewer, key, std::string(appears)});
    attribute(*is);
  }
}

}  // namespace

std::vector<Change> find_changes(const Profile& profile, const Views& before, const Views& after, Mask& mask) {
  std::vector<Change> changes;
  for (int seat = 0; seat < max_players; ++seat) {
    const View& was = before.at(seat);
    const View& is = after.at(seat);
    if (!was.current || !is.current || is_outside(is.standing)) continue;
    compare_entities(seat, was, is, mask, changes);
    const auto compare = [&](const std::vector<Named>& named, std::vector<json::value> View::* values) {
      for (std::size_t index = 0; index < named.size(); ++index) {
        if (same((was.*values)[index], (is.*values)[index]) || mask.covers(seat, named[index].name)) continue;
        changes.push_back({seat, std::nullopt, named[index].name, (was.*values)[index], (is.*values)[index],
                           profile.shares_views() && values == &View::values &&
                               !profile.state.private_names.contains(named[index].name)});
      }
    };
    compare(profile.state.balances, &View::balances);
    compare(profile.state.values, &View::values);
  }
  // Under fog, what a seat sees of others comes and goes with its sight.
  for (int seat = 0; seat < max_players && profile.shares_views() && !profile.promises.fog; ++seat) {
    if (before.at(seat).current && !is_outside(after.at(seat).standing))
      compare_others(after, before.at(seat), after.at(seat), seat, mask, changes);
  }
  return changes;
}

}  // namespace foulplay
