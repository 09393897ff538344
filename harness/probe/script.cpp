#include "harness/probe/script.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace foulplay {

Steps operator+(Steps first, const Steps& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Steps set_up(const Command& command) {
  Steps steps;
  for (const Call& call : command.setup) steps = steps + Steps{send(call, 0), send(call, 1), check()};
  return steps;
}

void Script::add(Rule rule, std::string command, std::string_view title, Steps steps, bool optional) {
  Scenario scenario{.title = command.empty() ? std::string(title) : fmt::format("{}: {}", command, title),
                    .steps = std::move(steps)};
  probes.push_back({rule, std::move(command), std::move(scenario), optional});
}

void Script::add_cases(Rule rule, const Command& command, std::string_view title, const Steps& fouls, bool optional) {
  // What a setup puts in place may not last, and a slow rate would make one long match the whole review's length.
  const auto limit = limit_of(command);
  const std::size_t per_match = !command.setup.empty() ? 3 : limit && limit->per_second < 5 ? 8 : 14;
  for (std::size_t first = 0; first < fouls.size(); first += per_match) {
    Steps steps = set_up(command);
    for (std::size_t index = first; index < std::min(first + per_match, fouls.size()); ++index)
      steps = std::move(steps) + Steps{fouls[index], check()};
    add(rule, command.name, title, std::move(steps) + Steps{send({command.name}), check()}, optional || first > 0);
  }
}

const Command& Script::carrier() const {
  return *std::ranges::max_element(profile.commands, {}, [](const Command& command) {
    return std::tuple(command.setup.empty(), !command.coalesced, command.costs.empty(), !command.effects.empty(),
                      command.weight);
  });
}

Call Script::filler() const {
  if (profile.sync && limit_of(command_of(*profile.sync))) return *profile.sync;
  return {std::ranges::max_element(profile.commands, {}, [&](const Command& command) {
            return std::tuple(limit_of(command).has_value(), command.costs.empty(), command.setup.empty(),
                              command.weight);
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

std::vector<Probe> derive_probes(const Profile& profile, RuleSet rules, Mode mode) {
  Script script(profile);
  for (const auto derive :
       {probe_floods, probe_affordability, probe_ownership, probe_identity, probe_ranges, probe_bad_messages})
    derive(script);
  // Any probe may kill a server, so server.alive takes them all.
  std::erase_if(script.probes, [&](const Probe& probe) {
    const bool wanted = rules[index_of(probe.rule)] || rules == RuleSet().set(index_of(Rule::server_alive));
    return !wanted || !why_not_applicable(probe.rule, profile, mode).empty();
  });
  return std::move(script.probes);
}

std::vector<Probe> derive_twins(const Profile& profile) {
  Script script(profile);
  const int quiet_ms = profile.state.exact ? 200 : 1500;
  for (const Command& command : profile.commands) {
    script.add(Rule::server_alive, command.name, "the legal twin",
               Steps{wait(quiet_ms), check()} + set_up(command) +
                   Steps{send({command.name}), check(), wait(quiet_ms + command.takes_ms), check()});
  }
  return std::move(script.probes);
}

}  // namespace foulplay
