#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

Steps unmet_cases(const Command& command, int count) {
  Steps fouls(command.slots.empty() ? 1 : count, send({command.name}));
  for (int nth = 0; Step & foul : fouls) foul.unmet = ++nth;
  return fouls;
}

Steps by_either_seat(const Command& command) {
  Steps steps;
  for (const int seat : {1, 0}) {
    for (const Step& foul : unmet_cases(command, 2)) steps = steps + Steps{pinned(foul, seat), check()};
  }
  return steps;
}

bool names_a_rival(const Command& command) {
  return std::ranges::any_of(
      command.slots, [](const Slot& slot) { return slot.type == Slot::Type::rival || slot.type == Slot::Type::seat; });
}

// Any legal play may be what takes a seat past the condition: into a room, into a trade, or to its death.
void probe_ways_past(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  const auto add = [&](const std::string& title, Scenario scenario) {
    scenario.steps = scenario.steps + by_either_seat(command);
    script.add_staged("command.requires", command.name, "its `requires` unmet, " + title, std::move(scenario), true);
  };
  for (int index = 0; const Phase& phase : profile.phases) {
    if (is_for(command.during, bit(index++))) add("in " + phase.name, staged_in(profile, &phase, set_up(command)));
  }
  for (const Command* way : interlopers(profile)) {
    const Steps ready = set_up(command) + (way == &command ? Steps() : set_up(*way));
    add("after " + way->name, staged_for_both(profile, command, *way, ready + Steps{send({way->name}), check()}));
    if (!way->setup.empty() && way != &command)
      add("before " + way->name, staged_for_both(profile, command, *way, ready));
    if (way != &command && !way->cooldown && (!names_a_rival(*way) || !way->for_members())) continue;
    const Step wear{.action = Action::wear_down, .calls = {{way->name}, {command.name}}, .times = 16};
    add("after much of " + way->name, staged_for_both(profile, command, *way, ready + Steps{wear}));
  }
  for (const Workflow& workflow : profile.workflows) {
    for (std::size_t end = 1; end <= workflow.moves.size(); ++end)
      add("within a " + workflow.name, staged_for(profile, workflow, steps_of(profile, workflow, 0, end)));
  }
  // One who is in another room knows this one's ids.
  if (profile.has_rooms() && !profile.shared_world && !command.for_members())
    script.add_staged("command.requires", command.name, "sent from another room",
                      staged_for(profile, command, {played_as(send({command.name}), "neighbour"), check()}), true);
}

// What fails a condition is known only in play: some arguments may, or any once the command has been used.
void probe_conditions(Script& script) {
  for (const Command& command : script.profile.commands) {
    if (!command.is_conditional()) continue;
    const std::string title = (command.condition.empty() ? "its `requires" : '`' + command.condition) + "` unmet";
    // A server may check one part of a condition, which the first few arguments happen to fail.
    const Steps fouls = unmet_cases(command, 12);
    script.add_cases("command.requires", command, title, fouls, true);
    for (const int first : {0, 1}) {
      script.add("command.requires", command.name, title + " after a use",
                 set_up(command) + Steps{send({command.name}, first), check(), fouls.front(), check()}, true);
    }
    // The setup is what makes it hold, and each of its calls may be the one that does.
    for (Command unready = command; !unready.setup.empty();) {
      if (std::exchange(unready.setup.back().wait_ms, 0) == 0) unready.setup.pop_back();
      script.add("command.requires", command.name, title + ", with its setup cut short",
                 set_up(unready) + Steps{fouls.front(), check()}, true);
    }
    if (command.condition.empty() || !script.profile.shared_world) probe_ways_past(script, command);
  }
}

const RegisteredProbes conditions_probes({.derive = probe_conditions, .rank = 220});

}  // namespace
}  // namespace foulplay
