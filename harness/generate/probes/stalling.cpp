#include "harness/generate/script.hpp"

// What a seat may do to keep its turn beyond the limit.
namespace foulplay {
namespace {

void probe_stalling(Script& script) {
  const Profile& profile = script.profile;
  const auto move = std::ranges::find_if(profile.commands, [&](const Command& command) {
    return !command.any_turn && (profile.phases.empty() || command.during != 0);
  });
  if (!profile.turns || profile.turns->limit_ms == 0 || move == profile.commands.end()) return;
  const int pause_ms = profile.turns->limit_ms / 2;
  // Both seats do it, as either may have the turn.
  const auto add = [&](const std::string& title, const Steps& by_each, bool optional) {
    Steps steps{wait(pause_ms)};
    for (const Step& step : by_each) steps = steps + Steps{pinned(step, 0), pinned(step, 1)};
    steps.push_back(check());
    steps.push_back(repeat(static_cast<int>(steps.size()), 4 + 1000 / std::max(pause_ms, 100)));
    script.add_staged("turn.limit", "", "a turn is sat out" + title, staged_for(profile, *move, Steps{check()} + steps),
                      optional);
  };
  add("", {}, false);
  add(", logging in again and again", {act(Action::reconnect)}, true);
  for (int index = 0; const Command& command : profile.commands) {
    const bool moves_seats = profile.room && profile.room->moves_seats(index);
    if (command.any_turn && command.setup.empty() && !moves_seats)
      add(", sending " + command.name + " again and again", {send({command.name})}, true);
    ++index;
  }
}

const RegisteredProbes stalling_probes({.derive = probe_stalling, .rank = 50});

}  // namespace
}  // namespace foulplay
