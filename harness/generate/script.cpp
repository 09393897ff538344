#include "harness/generate/script.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace foulplay {

namespace {

// In a room: how little the command asks of its sender, and does to the match.
int plainness(const Profile& profile, const Command& command) {
  if (!profile.has_rooms()) return 0;
  const bool moves_seats = profile.room && profile.room->moves_seats(profile.command_index(command.name));
  return (moves_seats ? 0 : 8) + (profile.cue_of(command.name) != nullptr ? 0 : 4) + (command.for_members() ? 0 : 2) +
         (command.limit == none ? 1 : 0);
}

}  // namespace

void Script::add(Rule rule, std::string command, std::string_view title, Steps steps, bool optional) {
  const auto sends = std::ranges::find_if(steps, [](const Step& step) { return !step.calls.empty(); });
  const Command& subject = !command.empty()       ? command_of({command})
                           : sends != steps.end() ? command_of(sends->calls.front())
                                                  : carrier();
  add_staged(rule, std::move(command), title, staged_for(profile, subject, std::move(steps)),
             optional || subject.unseen || subject.twin == Command::Twin::failed);
}

void Script::add_staged(Rule rule, std::string command, std::string_view title, Scenario scenario, bool optional) {
  scenario.title = command.empty() ? std::string(title) : fmt::format("{}: {}", command, title);
  probes.push_back({rule, std::move(command), std::move(scenario), optional, deadly});
}

void Script::add_cases(Rule rule, const Command& command, std::string_view title, const Steps& fouls, bool optional) {
  // What a setup puts in place may not last, and a slow rate would make one long match the whole review's length.
  const auto limit = limit_of(command);
  std::size_t per_match = !command.setup.empty() ? 3 : limit && limit->per_second < 5 ? 8 : 14;
  // A match ends with the first seat that it loses for good.
  if (!profile.reconnects && !profile.has_rooms()) per_match = deadly && rule != "input.type" ? 1 : 3;
  for (std::size_t first = 0; first < fouls.size(); first += per_match) {
    Steps steps = set_up(command);
    for (std::size_t index = first; index < std::min(first + per_match, fouls.size()); ++index)
      steps = std::move(steps) + Steps{fouls[index], check()};
    add(rule, command.name, title, std::move(steps) + Steps{send({command.name}), check()}, optional || first > 0);
    probes.back().preamble = set_up(command).size();
  }
}

const Command& Script::carrier() const {
  return *std::ranges::max_element(profile.commands, {}, [this](const Command& command) {
    // What a shared world has may be used up.
    const bool self_sufficient = !profile.shared_world || std::ranges::none_of(command.slots, &Slot::names_entity);
    return std::tuple(command.twin != Command::Twin::failed, self_sufficient, plainness(profile, command),
                      command.setup.empty(), command.weight > 0, !command.coalesced, command.costs.empty(),
                      !command.effects.empty(), command.weight);
  });
}

Call Script::filler() const {
  if (profile.sync && limit_of(command_of(*profile.sync))) return *profile.sync;
  return {std::ranges::max_element(profile.commands, {}, [&](const Command& command) {
            return std::tuple(limit_of(command).has_value(), plainness(profile, command), command.costs.empty(),
                              command.setup.empty(), command.weight);
          })->name};
}

std::optional<Limit> Script::limit_of(const Command& command) const {
  const int limit = command.limit != none ? command.limit : profile.promises.shared_limit;
  return limit == none ? std::nullopt : std::optional(profile.limits[limit]);
}

json::value Script::message_shape(const Command& command) const {
  if (!profile.envelope) return command.shape;
  json::value shape = *profile.envelope;
  shape.at_pointer(profile.first_command_pointer()) = command.shape;
  return shape;
}

json::value Script::symbolic_message(const Call& call) const {
  const Command& command = command_of(call);
  const json::value shape = message_shape(command);
  json::object values = call.args;
  for (const Slot& slot : command.slots) values.emplace(slot.name, legal_value(profile, command, slot));
  values["seq"] = 1;
  walk(shape, "", [&](const std::string&, const json::value& node) {
    if (const auto name = hole_name(node)) values.emplace(*name, "@my/" + std::string(*name));
  });
  return fill_shape(shape, values);
}

}  // namespace foulplay
