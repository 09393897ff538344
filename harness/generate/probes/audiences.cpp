#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

Step brings(std::string_view outsider) { return played_as(act(Action::settle), outsider); }

void probe_audience(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  const auto add = [&](const std::string& title, Scenario stage, const Steps& first) {
    stage.steps =
        set_up(command) + first + Steps{check(), send({command.name}), check(), send({command.name}, 1), check()};
    if (takes_a_third(profile, stage)) stage.players = std::max(stage.players, 3);
    script.add_staged("view.audience", command.name, title, std::move(stage), true);
  };
  // Any command may be the one that stops a seat's ears, or that takes it out of the audience.
  for (const Command* other : interlopers(profile)) {
    if (command.audience->deaf.tests.empty() && !other->for_members()) continue;
    const Scenario stage = staged_for_both(profile, command, *other, {});
    const Steps there = set_up(*other) + Steps{send({other->name})};
    add("after " + other->name, stage, there);
    for (const Slot& slot : other->slots) {
      if (slot.type == Slot::Type::seat && !slot.list && profile.promises.names_ignore_case)
        add("after " + other->name + " with the name in capitals", stage,
            set_up(*other) + Steps{send(with(*other, slot, "@their/me|upper"))});
    }
    if (profile.reconnects && !command.audience->deaf.tests.empty())
      add("after " + other->name + " and a reconnect", stage, there + Steps{check(), act(Action::reconnect)});
  }
  const RoomRules room = profile.room.value_or(RoomRules{});
  for (const Scenario& stage : legal_stages(profile, command)) {
    if (stage.players == 1 && stage != staged_for(profile, command, {})) continue;
    add("while others listen", stage, profile.has_rooms() ? Steps{brings("stranger"), brings("neighbour")} : Steps());
    if (command.audience->roles == 0) continue;
    if (room.kick != none) add("after a kick", stage, {send({profile.commands[room.kick].name})});
    for (const int seat : {0, 1}) {
      if (room.leave != none) add("after one has left", stage, {send({profile.commands[room.leave].name}, seat)});
      if (room.drop_ms && profile.reconnects)
        add("after one has dropped and come back", stage,
            {pinned(act(Action::drop), seat), wait(*room.drop_ms), check(), pinned(act(Action::reconnect), seat)});
    }
  }
}

// A command that needs no room may show more to those who share one. First the seats must differ in what they have.
void probe_looking(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  if (command.for_members() || !command.flows.empty() || !command.costs.empty() || !command.setup.empty() ||
      (profile.room && profile.room->moves_seats(profile.command_index(command.name))))
    return;
  const auto spender = std::ranges::find_if(profile.commands, [](const Command& each) {
    return !each.costs.empty() && each.setup.empty() && each.during == 0;
  });
  const Steps differ = spender == profile.commands.end() ? Steps() : Steps{send({spender->name}), check()};
  std::vector<const Phase*> phases{nullptr};
  for (const Phase& phase : profile.phases) {
    if (!phase.alone) phases.push_back(&phase);
  }
  for (const Phase* phase : phases)
    script.add_staged(
        "view.hidden", command.name, "sent among members",
        staged_in(profile, phase, differ + Steps{send({command.name}), check(), send({command.name}, 1), check()}),
        true);
}

void probe_audiences(Script& script) {
  const Profile& profile = script.profile;
  for (const Command& command : profile.commands) {
    if (command.audience && command.audience->is_limited()) probe_audience(script, command);
  }
  for (const Command& command : profile.commands) {
    if (!profile.state.private_names.empty() && profile.has_rooms()) probe_looking(script, command);
  }
  if (!profile.room || profile.room->join == none) return;
  // What one who is outside can ask for may show what is the members' alone.
  for (const Command& command : profile.commands) {
    if (!command.for_members() && command.setup.empty() && command.flows.empty() &&
        !profile.room->moves_seats(profile.command_index(command.name)))
      script.add_staged("view.hidden", command.name, "sent by a stranger",
                        staged_in(profile, profile.phases.empty() ? nullptr : &profile.phases.front(),
                                  {played_as(send({command.name}), "stranger"), check()}),
                        true);
  }
}

const RegisteredProbes audiences_probes({.derive = probe_audiences, .rank = 110, .cheats = true});

}  // namespace
}  // namespace foulplay
