#pragma once

#include <algorithm>

#include "harness/model/profile.hpp"

namespace foulplay {

// What rules ask of a profile, to say whether they apply.

template <class Test>
bool any_slot(const Profile& profile, Test test) {
  return std::ranges::any_of(profile.commands,
                             [&](const Command& command) { return std::ranges::any_of(command.slots, test); });
}

template <class Test>
bool any_command(const Profile& profile, Test test) {
  return std::ranges::any_of(profile.commands, test);
}

template <class Test>
bool any_effect(const Profile& profile, Test test) {
  return any_command(profile, [&](const Command& command) {
    return std::ranges::any_of(command.effects, [&](const Effect& effect) { return test(command, effect); });
  });
}

template <class Test>
bool any_move(const Profile& profile, Test test) {
  return std::ranges::any_of(profile.workflows,
                             [&](const Workflow& workflow) { return std::ranges::any_of(workflow.moves, test); });
}

inline bool has_costs(const Profile& profile) {
  return any_command(profile, [](const Command& command) { return !command.costs.empty(); });
}

inline bool limits_commands(const Profile& profile) {
  return profile.promises.shared_limit != none ||
         any_command(profile, [](const Command& command) { return command.limit != none; });
}

inline bool tells_refusals(const Profile& profile) {
  return profile.reply.numbers_refusals() || profile.reply.refused ||
         any_command(profile, [](const Command& command) { return command.refused.has_value(); });
}

// Whether anything would show that a command was obeyed.
inline bool has_evidence(const Profile& profile) {
  return any_command(profile, [](const Command& command) { return !command.unseen; });
}

}  // namespace foulplay
