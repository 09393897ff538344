#include "harness/generate/script.hpp"

// What a command leaves behind: that it is there whatever came before, and stays whatever comes after.
namespace foulplay {
namespace {

void probe_ensures(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  for (const Call& call : variants_of(profile, command))
    script.add("command.ensures", command.name, "as it is",
               set_up(command) + Steps{send(call), check(), send(call), check()}, true);
  for (const Command* other : interlopers(profile)) {
    for (const int seat : {0, 1}) {
      const Steps first = set_up(*other) + Steps{send({other->name}, seat), check()};
      script.add_staged("command.ensures", command.name, "after " + other->name,
                        staged_for_both(profile, command, *other,
                                        (seat == 0 ? set_up(command) + first : first + set_up(command)) +
                                            Steps{send({command.name}), check()}),
                        true);
    }
  }
}

// Each way in which a seat goes and comes back.
std::vector<std::pair<std::string, Steps>> comebacks(const Profile& profile, int seat) {
  std::vector<std::pair<std::string, Steps>> ways;
  const RoomRules room = profile.room.value_or(RoomRules{});
  const auto by_it = [&](int command) { return Steps{pinned(send({profile.commands[command].name}), seat), check()}; };
  const Steps back{pinned(act(Action::reconnect), seat), check()};
  if (profile.reconnects) {
    ways.emplace_back("logs in again", back);
    ways.emplace_back("logs in twice", Steps{pinned(act(Action::second_login), seat), check()});
    ways.emplace_back("drops", Steps{pinned(act(Action::drop), seat), check()} + back);
  }
  if (room.join != none && room.leave != none)
    ways.emplace_back("leaves and comes back", by_it(room.leave) + by_it(room.join));
  if (room.join != none && room.drop_ms && profile.reconnects)
    ways.emplace_back(
        "times out and comes back",
        Steps{pinned(act(Action::drop), seat), check(), wait(*room.drop_ms + 500), check()} + back + by_it(room.join));
  return ways;
}

void probe_keeping(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  const Steps change = set_up(command) + Steps{send({command.name}), check()};
  for (const int seat : {0, 1}) {
    for (const auto& [how, steps] : comebacks(profile, seat))
      script.add_staged("state.kept", command.name, "then " + seat_name(seat) + ' ' + how,
                        profile.room && !command.for_members() ? staged_in(profile, nullptr, change + steps)
                                                               : staged_for(profile, command, change + steps),
                        true);
  }
  for (const Command* other : interlopers(profile)) {
    script.add_staged(
        "state.kept", command.name, "then " + other->name,
        staged_for_both(profile, command, *other,
                        change + set_up(*other) + Steps{send({other->name}), check(), send({other->name}, 1), check()}),
        true);
  }
}

void probe_outcomes(Script& script) {
  for (int index = 0; const Command& command : script.profile.commands) {
    if (!command.outcome.tests.empty()) probe_ensures(script, command);
    if (std::ranges::any_of(script.profile.kept, [&](const Kept& kept) { return kept.changed_by.contains(index); }))
      probe_keeping(script, command);
    ++index;
  }
}

const RegisteredProbes outcomes_probes({.derive = probe_outcomes, .rank = 240, .cheats = true});

}  // namespace
}  // namespace foulplay
