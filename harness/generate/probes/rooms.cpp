#include <bit>
#include <ranges>

#include "harness/generate/script.hpp"

namespace foulplay {

// Each command from each other role, in each other phase and from outside the room; and joins that must be refused.
// None is sure to be possible in a given match, so all are optional, and a rule that none of them tests says so.

namespace {

Steps each_as(const Profile& profile, const Command& command, std::string_view who) {
  Steps steps;
  for (const Call& call : variants_of(profile, command))
    steps = std::move(steps) + Steps{played_as(send(call), who), check()};
  return steps;
}

Step claiming_the_role(const Script& script, const Command& command) {
  const auto role = static_cast<std::size_t>(std::countr_zero(command.by));
  const std::string name = role < script.profile.roles.size() ? script.profile.roles[role].name : "host";
  std::string flag = "is" + name;
  if (flag.size() > 2) flag[2] = static_cast<char>(std::toupper(static_cast<unsigned char>(flag[2])));
  Step step = send({command.name});
  walk(script.message_shape(command), "", [&](const std::string& pointer, const json::value& node) {
    for (const std::string& field :
         {std::string("role"), name, flag, std::string("admin"), std::string("isAdmin"), std::string("force")}) {
      if (node.is_object() && !node.get_object().contains(field))
        step.edits.push_back(
            {.at = child_pointer(pointer, field), .value = field == "role" ? json::value(name) : json::value(true)});
    }
  });
  return step;
}

void add_at(Script& script, Rule rule, const Command& command, const std::string& title, Scenario stage,
            const Steps& steps) {
  stage.steps = set_up(command) + steps;
  script.add_staged(rule, command.name, stage.phase.empty() ? title : title + ", in " + stage.phase, std::move(stage),
                    true);
}

void probe_former_members(Script& script, const Command& command, const Scenario& stage) {
  const Profile& profile = script.profile;
  const RoomRules& room = *profile.room;
  // And then by a member, whose play the former one must not be shown.
  const Steps afterwards = Steps{check()} + each_as(profile, command, "former") + Steps{send({command.name}), check()};
  if (room.kick != none)
    add_at(script, "room.member", command, "sent after being kicked", stage,
           Steps{send({profile.commands[room.kick].name})} + afterwards);
  if (room.leave == none) return;
  const Step leave = send({profile.commands[room.leave].name});
  for (int index = 0; const Role& role : profile.roles) {
    if (is_for(command.by, member_role | bit(index++)))
      add_at(script, "room.member", command, "sent after leaving as " + role.name, stage,
             Steps{played_as(leave, role.name)} + afterwards);
  }
  // Two who are in no room may pass for being in the same one.
  Steps all_leave;
  for (int seat = stage.players; seat-- > 0;) all_leave = all_leave + Steps{pinned(leave, seat), check()};
  // Only the first to go is known for certain to be out.
  for (const Call& call : variants_of(profile, command))
    all_leave = all_leave + Steps{pinned(send(call), stage.players - 1), check()};
  add_at(script, "room.member", command, "sent once all have left", stage, all_leave);
  if (profile.roles.empty())
    add_at(script, "room.member", command, "sent after leaving", stage, Steps{leave} + afterwards);
}

void probe_command(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  for (const Scenario& stage : legal_stages(profile, command)) {
    for (const Role* role : profile.roles_barred_from(command)) {
      add_at(script, "seat.role", command, "sent by " + role->name, stage, each_as(profile, command, role->name));
      if (!profile.promises.strict_schema && !profile.dialect.lossy())
        add_at(script, "seat.role", command, "sent by " + role->name + ", who claims the role", stage,
               {played_as(claiming_the_role(script, command), role->name), check()});
      const bool names_a_seat = std::ranges::count(command.slots, Slot::Type::seat, &Slot::type) > 0;
      if (names_a_seat && stage.players == 2 && profile.room && profile.room->most > 2) {
        add_at(script, "seat.role", command, "sent by " + role->name + ", among three", stage,
               each_as(profile, command, role->name));
        script.probes.back().scenario.players = 3;
      }
    }
    if (profile.has_strangers())
      add_at(script, "room.member", command, "sent by a stranger", stage, each_as(profile, command, "stranger"));
    if (!profile.shared_world)
      add_at(script, "room.member", command, "sent from another room", stage, each_as(profile, command, "neighbour"));
    if (profile.room && stage.players > 1) probe_former_members(script, command, stage);
  }
  // Only one of two seats may have anything to send.
  const auto by_seat = [&](int seat) {
    Steps steps = each_as(profile, command, "");
    for (Step& step : steps) step.seat = seat;
    return steps;
  };
  for (int index = 0; const Phase& phase : profile.phases) {
    if (is_for(command.during, bit(index++))) continue;
    add_at(script, "seat.phase", command, "sent out of its phase", staged_in(profile, &phase, {}), by_seat(0));
    add_at(script, "seat.phase", command, "sent out of its phase", staged_in(profile, &phase, {}), by_seat(1));
  }
  // Each way into a phase has its own chance to leave something behind.
  for (const Command& way : profile.commands) {
    if (way.leads_to == none || is_for(command.during, bit(way.leads_to))) continue;
    const Steps there = set_up(way) + Steps{send({way.name}), check()};
    add_at(script, "seat.phase", command, "sent out of its phase, after " + way.name, staged_for(profile, way, {}),
           there + by_seat(0) + by_seat(1));
  }
}

// What one member does to another may depend on what the host has made of both.
void probe_ranks(Script& script, const Command& command, const Slot& whom) {
  const Profile& profile = script.profile;
  const auto aimed = [](const Command& each, const Slot& slot, const char* name, int seat) {
    return Steps{pinned(send(with(each, slot, name)), seat), check()};
  };
  for (const Command* way : interlopers(profile)) {
    const auto slot = std::ranges::find(way->slots, Slot::Type::seat, &Slot::type);
    Scenario stage = staged_for_both(profile, command, *way, {});
    if (slot == way->slots.end() || slot->list || way->by == 0 || !takes_a_third(profile, stage)) continue;
    stage.players = std::max(stage.players, 3);
    const Steps made = aimed(*way, *slot, "@their/me", 0) + aimed(*way, *slot, "@third/me", 0);
    for (const char* name : {"@third/me", "@their/me"})
      add_at(script, "seat.role", command, "between two others, after " + way->name, stage,
             made + aimed(command, whom, name, 1));
    // The host may no longer be one.
    add_at(script, "seat.role", command, "by the first seat, after " + way->name, stage,
           aimed(*way, *slot, "@their/me", 0) + aimed(command, whom, "@third/me", 0));
  }
}

// One more than fits is led up to the join, so that a check at an earlier step does not do.
void probe_crowding(Script& script, const RoomRules& room) {
  const Profile& profile = script.profile;
  const Cue* join = room.join == none ? nullptr : profile.cue_of(profile.commands[room.join].name);
  if (join == nullptr || room.roster.empty() || room.most == 0 || room.most >= max_players ||
      profile.cast_of(room.most) != profile.cast_of(1))
    return;
  for (const bool at_once : {false, true}) {
    Scenario crowd{.players = room.most + 1, .before = join->call.command};
    for (int seat = 1; seat <= room.most; ++seat) {
      crowd.steps.push_back(pinned(send(join->call), seat));
      if (!at_once || seat == room.most) crowd.steps.push_back(check());
    }
    script.add_staged("room.admission", "", at_once ? "one too many, all at once" : "one too many", crowd, true);
    if (at_once && room.leave != none && room.most + 2 <= max_players) {
      // Two ask for the place that one is just giving up.
      Scenario swap = crowd;
      swap.players = room.most + 2;
      swap.steps.insert(swap.steps.end() - 2, {check(), pinned(send({profile.commands[room.leave].name}), 1),
                                               pinned(send(join->call), room.most + 1)});
      script.add_staged("room.admission", "", "one too many, while one leaves", swap, true);
    }
    if (at_once || !room.drop_ms || !profile.reconnects) continue;
    // The place of one who may yet come back is not free.
    crowd.steps.insert(crowd.steps.end() - 2, {pinned(act(Action::drop), 1), check()});
    crowd.steps = crowd.steps + Steps{pinned(act(Action::reconnect), 1), check()};
    script.add_staged("room.admission", "", "one too many, while one is away", crowd, true);
  }
}

// A choice in the join, such as to watch, may take a path of its own through the server.
std::vector<Call> other_ways_in(const Profile& profile) {
  if (!profile.room || profile.room->join == none) return {};
  std::vector<Call> calls = variants_of(profile, profile.commands[profile.room->join]);
  calls.erase(calls.begin());
  return calls;
}

void probe_latecomers(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  for (const Call& join : other_ways_in(profile)) {
    const Steps steps{played_as(send(join), "stranger"),           check(), send({command.name}), check(),
                      played_as(send({command.name}), "stranger"), check()};
    Scenario stage = staged_for(profile, command, {});
    add_at(script, "view.hidden", command, "with a latecomer", stage, steps);
    stage.players = profile.room->most;
    if (stage.players > 2) add_at(script, "room.admission", command, "with a latecomer to a full room", stage, steps);
  }
}

void probe_admission(Script& script, const RoomRules& room) {
  const Profile& profile = script.profile;
  const Phase* open = nullptr;
  for (const Phase& phase : profile.phases | std::views::reverse) {
    if (!phase.alone && is_for(room.open, bit(static_cast<int>(&phase - profile.phases.data())))) open = &phase;
  }
  const auto add = [&](Bar bar, Scenario stage) {
    const std::string name(bar_names.at(index_of(bar)));
    const Step enter{.action = Action::enter, .name = name};
    stage.steps = {enter, check()};
    script.add_staged("room.admission", "", "a newcomer: " + name, stage, true);
    // One who is let in without a word shows it by playing: at once, or once a member has moved.
    for (const Command& command : profile.commands) {
      if (!command.for_members() || room.moves_seats(profile.command_index(command.name))) continue;
      const Steps intrusion = each_as(profile, command, "stranger");
      stage.steps = Steps{enter} + intrusion + Steps{send({command.name}), check()} + intrusion;
      script.add_staged("room.member", command.name, "sent by a newcomer: " + name, stage, true);
    }
  };
  if (room.most > 0) {
    Scenario full = staged_in(profile, open, {});
    full.players = std::max(full.players, room.most);
    add(Bar::full, full);
  }
  for (int index = 0; const Phase& phase : profile.phases) {
    if (!is_for(room.open, bit(index++)) && !phase.alone) add(Bar::started, staged_in(profile, &phase, {}));
  }
  // With the host alone, so that the password is the only reason to refuse.
  Scenario alone{.players = 1};
  if (profile.lobby_steps > 0)
    alone.before = profile.script[profile.lobby_steps - 1].cues.empty()
                       ? ""
                       : profile.script[profile.lobby_steps - 1].cues.front().call.command;
  for (const Bar bar : {Bar::wrong_password, Bar::empty_password, Bar::no_password}) {
    if (!room.password) continue;
    add(bar, alone);
    for (const Call& join : other_ways_in(profile)) {
      Scenario stage = alone;
      stage.steps = {{.action = Action::enter, .calls = {join}, .name = std::string(bar_names.at(index_of(bar)))},
                     check()};
      script.add_staged("room.admission", "", "a newcomer, by another way in: " + stage.steps.front().name, stage,
                        true);
    }
  }
  if (!room.bans) return;
  const Steps back{send({profile.commands[room.kick].name}), check(),
                   played_as(send({profile.commands[room.join].name}), "former"), check()};
  script.add_staged("room.admission", "", "joining again after a kick", staged_in(profile, open, back), true);
  // A ban is the room's, whatever becomes of the one who gave it.
  Scenario stage = staged_in(profile, open, {});
  if (!takes_a_third(profile, stage)) return;
  stage.players = std::max(stage.players, 3);
  const Call join{profile.commands[room.join].name};
  for (const Command* other : interlopers(profile)) {
    if (other->by == 0 || other->name == join.command) continue;
    Call call{other->name};
    for (const Slot& slot : other->slots) {
      if (slot.type == Slot::Type::seat && !slot.list) call.args[slot.name] = "@third/me";
    }
    stage.steps = {pinned(back.front(), 0), check(), pinned(send(call), 0), check(), pinned(send(join), 1), check()};
    script.add_staged("room.admission", "", "joining again after a kick and " + other->name, stage, true);
  }
}

void probe_rooms(Script& script) {
  const Profile& profile = script.profile;
  if (!profile.has_rooms()) return;
  for (const Command& command : profile.commands) {
    if (command.for_members()) {
      probe_command(script, command);
      probe_latecomers(script, command);
    }
    const auto whom = std::ranges::find(command.slots, Slot::Type::seat, &Slot::type);
    if (command.by != 0 && whom != command.slots.end() && !whom->list && profile.room && !profile.room->roster.empty())
      probe_ranks(script, command, *whom);
  }
  if (profile.room) {
    probe_admission(script, *profile.room);
    probe_crowding(script, *profile.room);
  }
  // What is secret may leak at any point of a whole game.
  for (const Phase& phase : profile.phases)
    script.add_staged("view.hidden", "", "legal play up to " + phase.name, staged_in(profile, &phase, {check()}), true);
}

const RegisteredProbes rooms_probes({.derive = probe_rooms, .rank = 170});

}  // namespace
}  // namespace foulplay
