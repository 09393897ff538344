#include <bit>

#include "harness/generate/script.hpp"

// What is played before a probe's own steps.
namespace foulplay {

Steps operator+(Steps first, const Steps& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Steps set_up(const Command& command) {
  Steps steps;
  for (const Cue& cue : command.setup) {
    if (cue.party != Cue::Party::rival) steps.push_back(send(cue.call, 0));
    if (cue.party != Cue::Party::sender) steps.push_back(send(cue.call, 1));
    steps.push_back(check());
    if (cue.wait_ms > 0) steps.insert(steps.end(), {wait(cue.wait_ms), check()});
  }
  return steps;
}

Scenario staged_for(const Profile& profile, const Command& command, Steps steps) {
  Scenario scenario{.players = profile.players, .steps = std::move(steps)};
  const auto in_reach = [&](const Phase& phase) {
    return !phase.alone && (command.during & bit(static_cast<int>(&phase - profile.phases.data()))) != 0;
  };
  if (profile.cue_of(command.name) != nullptr) {
    scenario.before = command.name;
  } else if (const auto phase = std::ranges::find_if(profile.phases, in_reach); phase != profile.phases.end()) {
    scenario.phase = phase->name;
  } else if (command.during != 0) {
    scenario = staged_in(profile, &profile.phases[std::countr_zero(command.during)], std::move(scenario.steps));
  } else if (profile.room && profile.room->create != none && !command.for_members()) {
    // It needs no room, so none is made.
    scenario.before = profile.commands[profile.room->create].name;
  }
  return scenario;
}

Scenario staged_in(const Profile& profile, const Phase* phase, Steps steps) {
  return {.players = phase != nullptr && phase->alone ? 1 : profile.players,
          .steps = std::move(steps),
          .phase = phase == nullptr ? "" : phase->name};
}

std::vector<Scenario> legal_stages(const Profile& profile, const Command& command) {
  std::vector<Scenario> stages{staged_for(profile, command, {})};
  for (int index = 0; const Phase& phase : profile.phases) {
    if (is_for(command.during, bit(index++)) && phase.name != stages.front().phase)
      stages.push_back(staged_in(profile, &phase, {}));
  }
  return stages;
}

Scenario staged_for_both(const Profile& profile, const Command& one, const Command& other, Steps steps) {
  const auto demands = [](const Command& command) { return std::pair(command.during != 0, command.for_members()); };
  return staged_for(profile, demands(other) > demands(one) ? other : one, std::move(steps));
}

bool takes_a_third(const Profile& profile, const Scenario& stage) {
  if (stage.players != 2) return stage.players > 2;
  const RoomRules room = profile.room.value_or(RoomRules{});
  if (room.create != none && stage.before == profile.commands[room.create].name) return true;
  return profile.has_rooms() && !profile.shared_world ? room.most > 2
                                                      : profile.match_steps.empty() || profile.promises.seats > 2;
}

Steps acquiring(const Profile& profile, const std::string& kind) {
  for (const Command& command : profile.commands) {
    for (const Flow& flow : command.flows) {
      std::vector<Call> calls{{command.name}};
      for (const Slot& slot : command.slots) {
        for (const json::value& choice : slot.choices) calls.push_back(with(command, slot, choice));
      }
      for (const Call& call : calls) {
        if (flow.gain && !flow.transfer && flow.kind.fill(call.args, Template::Syntax::verbatim) == kind)
          return set_up(command) + Steps{send(call), check()};
      }
    }
  }
  return {};
}

std::vector<Scenario> tour_of_phases(const Profile& profile) {
  std::vector<Scenario> tour;
  for (const Phase& phase : profile.phases)
    tour.emplace_back(staged_in(profile, &phase, {check(), check(), check()})).title = "phase " + phase.name;
  return tour;
}

}  // namespace foulplay
