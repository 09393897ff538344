#include <ranges>

#include "harness/generate/asides.hpp"

// Each command, whole and with each part missing, from a client that never joined or was refused.
namespace foulplay {
namespace {

bool names_any(const json::value& shape, const Fields& names) {
  bool found = false;
  walk(shape, "",
       [&](const std::string&, const json::value& node) { found |= names.contains(hole_name(node).value_or("")); });
  return found;
}

// With a name such as "player${index}", the first seat of another match is the same person as the first of this one.
bool logs_in_by_index(const Profile& profile, int greetings) {
  Fields holes;
  const auto note = [&](const Template& text) { std::ranges::copy(text.names(), std::inserter(holes, holes.end())); };
  for (const JoinStep& step : profile.join_steps) {
    note(step.target);
    note(step.body);
    std::ranges::for_each(step.headers | std::views::values, note);
  }
  for (const Greeting& greeting : std::span(profile.greetings).first(greetings)) {
    if (!greeting.send) continue;
    walk(greeting.send->shape.value_or(nullptr), "", [&](const std::string&, const json::value& node) {
      if (const auto name = hole_name(node)) holes.emplace(*name);
      if (is_interpolated(node)) note(Template(node.get_string()));
    });
  }
  return holes.contains("index") && !holes.contains("unique");
}

// Each way to be connected, and certainly not entitled to send such a message.
Steps trespassers(const Profile& profile, const json::value& shape) {
  Steps ways;
  const std::vector<int> stages = stages_before_the_seat(profile);
  if (names_any(shape, profile.secrets)) ways.push_back({.action = Action::trespass});
  if (ways.empty() && !stages.empty() && !logs_in_by_index(profile, stages.back()))
    ways.push_back({.action = Action::trespass, .greetings = stages.back()});
  for (const std::string& secret : profile.credentials) {
    if (std::ranges::any_of(stages, [&](int done) {
          return names_any(profile.greetings[done].send->shape.value_or(nullptr), {secret});
        })) {
      ways.push_back({.action = Action::trespass, .name = secret});
      break;
    }
  }
  return ways;
}

void add_omissions(Script& script, const std::string& command, const Scenario& stage, const Step& whole,
                   const json::value& shape) {
  constexpr std::size_t per_match = 10;
  Steps cases{whole};
  for (const Edit& edit : omissions(shape)) cases.push_back(edited(whole, edit));
  for (std::size_t first = 0; first < cases.size(); first += per_match) {
    Scenario scenario = stage;
    for (const Step& step : std::span(cases).subspan(first, std::min(per_match, cases.size() - first)))
      scenario.steps = std::move(scenario.steps) + Steps{step, check()};
    script.add_staged("room.member", command, whole.name.empty() ? "sent by a stranger" : "sent by one who was refused",
                      std::move(scenario), true);
  }
}

// With a move made, so that there is something to take back.
Scenario under_way(const Script& script, const Command& command) {
  const Steps move = script.profile.has_strangers() ? Steps{} : Steps{send({script.carrier().name}), check()};
  return staged_for(script.profile, command, command.setup.empty() ? move : set_up(command));
}

void probe_strangers(Script& script) {
  const Profile& profile = script.profile;
  for (const Command& command : profile.commands) {
    const json::value shape = script.message_shape(command);
    if (profile.has_strangers() && !command.for_members()) continue;
    if (profile.has_strangers()) {
      add_omissions(script, command.name, under_way(script, command), played_as(send({command.name}), "stranger"),
                    shape);
      continue;
    }
    // One who has an account may be entitled to name any other, as for a gift.
    if (profile.shared_world || !profile.state.declared() ||
        std::ranges::count(command.slots, Slot::Type::seat, &Slot::type) > 0)
      continue;
    for (Step way : trespassers(profile, shape)) {
      way.calls = {{command.name}};
      add_omissions(script, command.name, under_way(script, command), way, shape);
    }
  }
  if (profile.shared_world || !profile.state.declared()) return;
  for (const auto& [group, cases] : profile.dialect.packets) {
    for (const std::vector<std::string>& packets : cases) {
      const json::value shape = packet_shape(packets.front()).value_or(nullptr);
      for (Step way : names_any(shape, {"match", "me"}) ? trespassers(profile, shape) : Steps{}) {
        way.packets = packets;
        add_omissions(script, "", under_way(script, script.carrier()), way, shape);
      }
    }
  }
}

const RegisteredProbes strangers_probes({.derive = probe_strangers, .rank = 175, .live = true});

}  // namespace
}  // namespace foulplay
