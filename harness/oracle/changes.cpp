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

// A server may send its state afresh at any time, such as with a refusal. What was out of date has not changed then.
bool only_catches_up(const Change& change, const EntityKey& key, const View& owner_before) {
  if (change.field == vanishes) return owner_before.standing != Standing::member;
  const auto original = owner_before.entities.find(key);
  if (original == owner_before.entities.end()) return false;
  const json::value* value = find_at(original->second->body, child_pointer("", change.field));
  return change.field == appears || (value != nullptr && same(*value, change.after));
}

// The entities that are not the viewer's own. A change in one is its owner's, or else the room's.
void compare_others(const Views& all_before, const Views& all, int viewer, const Mask& mask, bool ours_only,
                    std::vector<Change>& changes) {
  const View& before = all_before.at(viewer);
  const View& after = all.at(viewer);
  std::vector<Change> found;
  const auto attribute = [&](const Entity& entity) {
    const auto* owner = std::ranges::find_if(
        all, [&](const View& view) { return view.owns(entity) && view.standing < Standing::stranger; });
    for (Change& change : std::exchange(found, {})) {
      change.shared = owner == all.end();
      // In a shared world, things come into sight and go out of it.
      if (ours_only && (change.shared || change.field == appears || change.field == vanishes)) continue;
      change.seat = change.shared ? viewer : static_cast<int>(owner - all.begin());
      if (!change.shared && only_catches_up(change, entity.key, all_before.at(change.seat))) continue;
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

// A creature that heals has not been hit.
bool is_as_declared(const Effect& effect, const Order& order, const Change& change) {
  const std::string within = effect.field.substr(std::min(change.field.size() + 1, effect.field.size()));
  const json::value* before = find_at(change.before, within);
  const json::value* after = find_at(change.after, within);
  if (effect.gone || after == nullptr) return effect.gone;
  if (effect.is) return text_of(*after) == text_of(fill_shape(*effect.is, order.call().args));
  return before != nullptr && before->is_number() &&
         (!after->is_number() || (number_of(*after) > number_of(*before)) == (effect.change > 0));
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
  for (int seat = 0; seat < max_players && (profile.shared_world || (profile.shares_views() && !profile.promises.fog));
       ++seat) {
    if (before.at(seat).current && !is_outside(after.at(seat).standing))
      compare_others(before, after, seat, mask, profile.shared_world, changes);
  }
  return changes;
}

std::vector<Change> changes_aimed_at(const Profile& profile, const Round& round, const Order& order, const Mask& mask) {
  std::vector<Change> changes;
  // Others are at work on the same things, and no control run watches those, so a no is believed.
  if (order.call().command == none || order.turned_down()) return changes;
  const Command& command = profile.commands[order.call().command];
  const Entities& before = round.before->at(order.seat()).entities;
  const Entities& after = round.after->at(order.seat()).entities;
  for (const Effect& effect : command.effects) {
    if (effect.slot.empty()) continue;
    const std::string field = effect.gone ? std::string(vanishes) : top_field(effect.field);
    for (const EntityKey& key : keys_named(order.call().args, *command.slot(effect.slot))) {
      const auto was = before.find(key);
      if (was == before.end() ||
          std::ranges::any_of(*round.after, [&](const View& view) { return view.owns(*was->second); }))
        continue;
      std::vector<Change> found;
      if (const auto is = after.find(key); is != after.end()) {
        compare_entity(order.seat(), *was->second, *is->second, mask, found);
      } else if (!mask.covers(key, vanishes)) {
        found.push_back({order.seat(), key, std::string(vanishes)});
      }
      for (Change& change : found) {
        if (change.field == field && is_as_declared(effect, order, change))
          changes.emplace_back(std::move(change)).shared = true;
      }
    }
  }
  return changes;
}

bool set_itself_going(const Profile& profile, const Round& round, const Order& order) {
  const Command& command = profile.commands[order.call().command];
  if (!command.stream && (!profile.shared_world || command.later.empty())) return false;
  Mask bare(profile);
  return std::ranges::any_of(find_changes(profile, *round.before, *round.after, bare), [&](const Change& change) {
    return change.seat == order.seat() && command.later.contains(change.field);
  });
}

}  // namespace foulplay
