#include "harness/campaign/killers.hpp"

#include <algorithm>

#include "harness/model/strain.hpp"
#include "harness/trial/catalogue.hpp"

namespace foulplay {
namespace {

// Whether the step's first edit is in a slot of its first call, or in something that holds one.
bool is_in_a_slot(const Profile& profile, const Step& step) {
  const std::string at = step.edits.front().at + '/';
  return std::ranges::any_of(profile.commands[profile.command_index(step.calls.front().command)].slots,
                             [&](const Slot& slot) {
                               const std::string place = profile.first_command_pointer() + slot.pointer + '/';
                               return at.starts_with(place) || place.starts_with(at);
                             });
}

bool is_corrupt(const Step& step) { return !step.edits.empty() || step.framing != Framing::text; }

// The steps with no seat that a server is likely to handle in one place.
std::string family_of(const Step& step) {
  if (step.action != Action::trial || step.size > 0)
    return step.action == Action::packet ? step.name : place_of_strain(step);
  const auto found = std::ranges::find(fixed_trials(), step.name, &Trial::name);
  return found == fixed_trials().end() || found->family.empty() ? step.name : found->family;
}

// Whether it is for the server's WebSocket library, and not for its game.
bool tries_the_frames(const Step& step) {
  if (step.action != Action::trial) return step.framing >= Framing::declared_only;
  const auto found = std::ranges::find(fixed_trials(), step.name, &Trial::name);
  // The others are of the profile's limits.
  if (found == fixed_trials().end()) return step.size == 0;
  return !found->frames.empty() && found->family != odd_messages;
}

}  // namespace

// The same input at any stage; or any of a family in which two have killed in one place, or one has without a word.
bool Killers::is_like_an_aside(const Step& step) const {
  const auto same = [&](const Step& killer) {
    return std::tie(killer.name, killer.edits, killer.packets) == std::tie(step.name, step.edits, step.packets);
  };
  const auto akin = [&](const Step& killer) {
    return killer.action == step.action && family_of(killer) == family_of(step);
  };
  return std::ranges::any_of(asides_, [&](const auto& entry) {
    const auto& [site, killers] = entry;
    return std::ranges::any_of(killers, same) || std::ranges::count_if(killers, akin) >= (site.empty() ? 1 : 2);
  });
}

void Killers::add(const Finding& death, const Step& step, bool alone) {
  deadly_frames_ += tries_the_frames(step) ? 1 : 0;
  if (is_played_aside(step.action)) {
    asides_[death.site].push_back(step);
  } else if (is_corrupt(step)) {
    corruptions_[death.site].push_back(step);
  } else if (alone) {
    commands_.emplace_back(death.scenario).steps = {step};
  }
}

// What two steps that killed in one place have in common would kill again: the corruption, its value, or its place.
// A place is one command's, unless it is no slot and so is read by code that they share. Where the server does not say
// where it died, one step is enough for all but the value.
bool Killers::is_like_a_corruption(const Profile& profile, const Step& step) const {
  const auto alike = [&](const Step& killer) { return killer.edits == step.edits && killer.framing == step.framing; };
  const auto same_value = [&](const Step& killer) {
    return killer.edits.size() == 1 && step.edits.size() == 1 && killer.edits.front().value == step.edits.front().value;
  };
  const auto same_place = [&](const Step& killer) {
    if (killer.edits.size() != 1 || step.edits.size() != 1 || killer.calls.empty() || step.calls.empty() ||
        killer.edits.front().at.empty() || killer.edits.front().at != step.edits.front().at)
      return false;
    // Another seat's name is as well-formed as one's own.
    if (text_of(step.edits.front().value).starts_with("@their/")) return false;
    return killer.calls.front().command == step.calls.front().command ||
           (!is_in_a_slot(profile, killer) && !is_in_a_slot(profile, step));
  };
  const auto command_of = [](const Step& each) { return each.calls.empty() ? "" : each.calls.front().command; };
  const auto the_same = [&](const Step& killer) { return alike(killer) && command_of(killer) == command_of(step); };
  return std::ranges::any_of(corruptions_, [&](const auto& entry) {
    const auto& [site, killers] = entry;
    const std::ptrdiff_t enough = site.empty() ? 1 : 2;
    Fields places_of_the_value;
    for (const Step& killer : killers) {
      if (same_value(killer)) places_of_the_value.insert(killer.edits.front().at);
    }
    return std::ranges::any_of(killers, the_same) || std::ranges::count_if(killers, alike) >= enough ||
           std::ranges::count_if(killers, same_place) >= enough || places_of_the_value.size() >= 2;
  });
}

// The very same step, or any value in slots where two have killed.
bool Killers::is_like_a_command(const Scenario& scenario, const Step& step) const {
  const auto same_slots = [](const Call& a, const Call& b) {
    const auto key = [](const auto& argument) { return argument.key(); };
    return a.command == b.command && !a.args.empty() && std::ranges::equal(a.args, b.args, {}, key, key);
  };
  int similar = 0;
  for (const Scenario& known : commands_) {
    const Step& killer = known.steps.front();
    if (known.phase != scenario.phase || known.before != scenario.before || killer.as != step.as) continue;
    if (killer == step) return true;
    similar += !killer.calls.empty() && std::ranges::equal(killer.calls, step.calls, same_slots) ? 1 : 0;
  }
  return similar > 1;
}

Scenario Killers::defused(const Profile& profile, Scenario scenario) const {
  // A server that leaves its library's errors unhandled dies of each, and each in another place.
  constexpr int enough_frames = 3;
  for (Step& step : scenario.steps) {
    if (deadly_frames_ >= enough_frames && tries_the_frames(step)) step = {.action = Action::wait};
    if (is_played_aside(step.action) ? is_like_an_aside(step)
        : is_corrupt(step)           ? is_like_a_corruption(profile, step)
                                     : is_like_a_command(scenario, step))
      step = {.action = Action::wait};
  }
  return scenario;
}

}  // namespace foulplay
