#include <fmt/core.h>

#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

void probe_reach(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  std::vector<Call> calls = variants_of(profile, command);
  for (const Slot& slot : command.slots) {
    for (const json::value& choice : slot.name == command.reach->distance.by ? slot.choices : json::array())
      calls.push_back(with(command, slot, choice));
    for (int nth = 1; nth < 4 && slot.names_entity(); ++nth)
      calls.push_back(with(command, slot, holding(profile, command, slot, legal_item(profile, command, slot, nth))));
  }
  for (const bool far : {false, true}) calls.push_back(to_an_edge(profile, command, far));
  for (auto call = calls.begin(); call != calls.end(); ++call) {
    if (std::find(calls.begin(), call, *call) != call) continue;
    for (const int distance : {on_the_spot, 95, 115, 200}) {
      if (distance != on_the_spot && (profile.movement->command == none || call + 2 >= calls.end())) continue;
      Step step = send(*call);
      step.distance = distance;
      script.add(
          "command.reach", command.name,
          distance == on_the_spot ? "from where the seat stands" : fmt::format("from {}% of its reach", distance),
          set_up(command) + Steps{step, check()}, true);
    }
  }
}

void probe_speed(Script& script, const Movement& movement) {
  const Command& command = script.profile.commands[movement.command];
  // Along one axis; or, with none, along all.
  const auto ahead = [&](double distance, int axis) {
    Call call{command.name};
    for (int index = 0; const std::string& slot : movement.to)
      call.args[slot] = fmt::format("@ahead/{}", index++ == axis || axis == none ? distance : 0);
    return call;
  };
  const auto add = [&](std::string_view title, const Steps& steps) {
    script.add("move.speed", command.name, title, set_up(command) + steps, true);
  };
  const double jump = movement.burst + movement.speed;
  const bool whole = command.slot(movement.to.front())->type == Slot::Type::integer;
  const double stride = movement.burst == 0 ? 3 * jump : movement.burst * (whole ? 1 : 0.9);
  for (int axis = none; axis < std::ssize(movement.to); ++axis) {
    for (const double distance : {jump * 0.7, jump * 1.5, jump * 4})
      add("in one jump", {send(ahead(distance, axis)), check()});
    add("after standing still", {wait(1500), check(), send(ahead(jump, axis)), check()});
    std::vector<Call> path;
    for (int step = 1; step <= 10; ++step)
      path.push_back(ahead(movement.relative || movement.burst == 0 ? stride : stride * step, axis));
    add("in many small steps at once", {rushed(together(path), 1), check()});
    add("in many small steps", {rushed(send(path.front()), 1), check(), repeat(2, 8)});
    if (axis == 0)
      add("in small steps, each after a reconnect",
          {send(path.front()), check(), act(Action::reconnect), check(), repeat(4, 4)});
  }
  for (const bool far : {false, true}) add("to the edge", {send(to_an_edge(script.profile, command, far)), check()});
}

void probe_movement(Script& script) {
  const auto& movement = script.profile.movement;
  if (movement && movement->command != none) probe_speed(script, *movement);
  for (const Command& command : script.profile.commands) {
    if (command.reach) probe_reach(script, command);
  }
}

const RegisteredProbes movement_probes({.derive = probe_movement, .rank = 40, .cheats = true});

}  // namespace
}  // namespace foulplay
