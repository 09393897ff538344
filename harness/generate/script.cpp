#include "harness/generate/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace foulplay {

namespace {

// In a room: how little the command asks of its sender, and does to the match.
int plainness(const Profile& profile, const Command& command) {
  if (!profile.has_rooms()) return 0;
  const bool moves_seats = profile.room && profile.room->moves_seats(profile.command_index(command.name));
  return (moves_seats ? 0 : 8) + (profile.cue_of(command.name) != nullptr ? 0 : 4) + (command.for_members() ? 0 : 2) +
         (command.limit == none ? 1 : 0);
}

// Whether a rule that is judged in any round needs this other rule's probes to meet its own cases.
bool borrows(const RuleInfo& rule, Rule lender) {
  return std::ranges::any_of(rule.borrows, [&](Rule each) {
    return each == every_quick_rule ? lender != "flow.slow-reader" : each == lender;
  });
}

}  // namespace

Call as_the_rival(const Profile& profile, const Command& command) {
  Call call{command.name};
  for (const Slot& slot : command.slots) {
    const auto put = [&](const std::string& symbol) {
      call.args[slot.name] = holding(profile, command, slot, json::string(symbol));
    };
    if (slot.type == Slot::Type::own) put(entity_symbol(profile, slot, "rival"));
    if (slot.type == Slot::Type::rival) put(entity_symbol(profile, slot, "own"));
    if (slot.type == Slot::Type::seat) put("@my/me");
  }
  return call;
}

Call with_several(const Profile& profile, const Command& command, const std::vector<int>& which) {
  Call call{command.name};
  for (const Slot& slot : command.slots) {
    if (slot.type != Slot::Type::own || !slot.list || !slot.list->contains(static_cast<double>(which.size()))) continue;
    json::array& items = call.args[slot.name].emplace_array();
    for (const int nth : which) items.push_back(legal_item(profile, command, slot, nth));
  }
  return call;
}

Call to_an_edge(const Profile& profile, const Command& command, bool far) {
  Call call = with_several(profile, command, {0, 1, 2, 3, 4, 5, 6, 7});
  for (const Slot& slot : command.slots) {
    if (slot.numeric() && !slot.list && slot.tuple == 0)
      call.args[slot.name] = json_number(far ? slot.range.high : slot.range.low);
  }
  return call;
}

Call with_longest_lists(const Profile& profile, const Command& command) {
  Call call{command.name};
  for (const Slot& slot : command.slots) {
    if (slot.list && slot.list->high <= 256)
      call.args[slot.name] =
          json::array(static_cast<std::size_t>(slot.list->high), legal_item(profile, command, slot, 0));
  }
  return call;
}

bool feeds(const Command& first, const Command& second) {
  return &first != &second && std::ranges::any_of(first.gains, [&](const Amount& gain) {
    return !gain.later && std::ranges::count(second.costs, gain.balance, &Amount::balance) > 0;
  });
}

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

std::vector<const Command*> interlopers(const Profile& profile) {
  std::vector<const Command*> found;
  for (const Command& command : profile.commands) {
    const bool is_query = std::ranges::count(profile.state.queries, command.name, &Call::command) > 0;
    if (!is_query && !command.audience && command.twin != Command::Twin::failed) found.push_back(&command);
  }
  return found;
}

std::vector<Call> with_all_one_has(const Command& command, const Call& call, int offset) {
  std::vector<Call> calls;
  for (const Slot& slot : command.slots) {
    const auto gives_it_up = [&](const Flow& flow) {
      return !flow.gain && flow.amount.balance == none && (flow.list == slot.name || flow.amount.times == slot.name);
    };
    if (std::ranges::any_of(command.flows, gives_it_up))
      calls.emplace_back(call).args[slot.name] = fmt::format("@held/{}", offset);
    if (std::ranges::count(command.costs, slot.name, &Amount::times) > 0)
      calls.emplace_back(call).args[slot.name] = fmt::format("@afford/{}", offset);
    const auto caps_it = [&](const Condition::Test& test) {
      return test.bounds.size() == 1 && test.bounds.front().kind == Condition::Bound::Kind::at_least &&
             pattern_hole(test.bounds.front().operand) == slot.name;
    };
    if (std::ranges::any_of(command.requirement.tests, caps_it))
      calls.emplace_back(call).args[slot.name] = fmt::format("@bound/{}", offset);
  }
  return calls;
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

std::vector<Probe> derive_probes(const Profile& profile, const RuleSet& rules, Mode mode) {
  Script script(profile);
  // The longest first, so that they run beside the rest.
  for (const auto derive :
       {probe_pacing,        probe_floods,    probe_repeats,   probe_movement,       probe_leftovers,
        probe_workflows,     probe_goods,     probe_audiences, probe_planted_fields, probe_ledger,
        probe_affordability, probe_ownership, probe_seats,     probe_rooms,          probe_views,
        probe_sequences,     probe_identity,  probe_ranges,    probe_conditions,     probe_bad_messages,
        probe_outcomes,      probe_bytes,     probe_too_soon,  probe_types}) {
    script.deadly = derive == probe_bad_messages || derive == probe_bytes || derive == probe_too_soon;
    derive(script);
  }
  std::erase_if(script.probes, [&](const Probe& probe) {
    const auto wants = [&](const RuleInfo& each) {
      return rules.contains(each.id) && (each.id == probe.rule || borrows(each, probe.rule));
    };
    const auto comes_back = [&](const Step& step) {
      return step.action == Action::reconnect || step.action == Action::stop_reading ||
             step.action == Action::second_login || (step.action == Action::take_over && !profile.has_rooms());
    };
    if (!profile.reconnects && std::ranges::any_of(probe.scenario.steps, comes_back)) return true;
    // What is hostile may kill a server even where nothing shows whether it was obeyed.
    const bool may_kill = probe.rule == "input.type" || probe.rule == "input.range" || probe.rule == "room.member";
    return std::ranges::none_of(all_rules(), wants) ||
           (!may_kill && !why_not_applicable(probe.rule, profile, mode).empty());
  });
  for (Probe& probe : script.probes)
    probe.optional |= !rules.contains(probe.rule) || !why_not_applicable(probe.rule, profile, mode).empty() ||
                      (profile.dialect.lossy() && info(probe.rule).hinges_on_wire);
  return std::move(script.probes);
}

std::vector<Steps> derive_cheats(const Profile& profile) {
  Script script(profile);
  for (const auto derive :
       {probe_repeats, probe_movement, probe_leftovers, probe_workflows, probe_goods, probe_audiences, probe_outcomes})
    derive(script);
  std::vector<Steps> cheats;
  for (Probe& probe : script.probes) {
    if (std::ranges::none_of(probe.scenario.steps, takes_its_time)) cheats.push_back(std::move(probe.scenario.steps));
  }
  return cheats;
}

std::vector<std::size_t> by_value(std::span<const Probe> probes, bool unhurried) {
  const auto takes_long = [](const Step& step) {
    return step.times > 12 || step.ms * step.times >= 1000 || takes_its_time(step);
  };
  std::vector<std::tuple<bool, bool, int, std::size_t>> ranks;
  for (const Probe& probe : probes) {
    ranks.emplace_back(unhurried != std::ranges::any_of(probe.scenario.steps, takes_long), probe.optional,
                       severity_rank(probe.rule), ranks.size());
  }
  std::ranges::sort(ranks);
  std::vector<std::size_t> order(ranks.size());
  std::ranges::transform(ranks, order.begin(), [](const auto& rank) { return std::get<3>(rank); });
  return order;
}

std::vector<std::size_t> breadth_first(std::span<const Probe> probes) {
  std::vector<std::size_t> order = by_value(probes, false);
  std::map<std::pair<Rule, std::string>, int> seen;
  std::vector<std::pair<int, std::size_t>> ranks(probes.size());
  for (std::size_t place = 0; const std::size_t index : order) {
    // A title begins with the command, or with the step of a workflow.
    const std::string& title = probes[index].scenario.title;
    ranks[index] = {seen[{probes[index].rule, title.substr(0, title.find(": ") + 1)}]++, place++};
  }
  std::ranges::sort(order, {}, [&](std::size_t index) { return ranks[index]; });
  return order;
}

std::vector<Scenario> tour_of_phases(const Profile& profile) {
  std::vector<Scenario> tour;
  for (const Phase& phase : profile.phases)
    tour.emplace_back(staged_in(profile, &phase, {check(), check(), check()})).title = "phase " + phase.name;
  return tour;
}

std::vector<Probe> derive_twins(const Profile& profile) {
  Script script(profile);
  const int quiet_ms = profile.state.exact ? 200 : 1500;
  for (const Command& command : profile.commands) {
    script.add("server.alive", command.name, "the legal twin",
               Steps{wait(quiet_ms), check()} + set_up(command) +
                   Steps{send({command.name}), check(), wait(quiet_ms + command.takes_ms), check()});
  }
  return std::move(script.probes);
}

std::vector<Call> variants_of(const Profile& profile, const Command& command) {
  std::vector<Call> calls{{command.name}};
  for (const Slot& slot : command.slots) {
    if (slot.type == Slot::Type::seat)
      calls.push_back(with(command, slot, holding(profile, command, slot, "@third/me")));
    // Which item suits the rest of the command, the profile does not say.
    for (int nth = 0; nth < 4 && slot.type == Slot::Type::from; ++nth)
      calls.push_back(with(command, slot, holding(profile, command, slot, legal_item(profile, command, slot, nth))));
    // Its usual value may be the one that is set already, which would change nothing.
    if (slot.type == Slot::Type::boolean || (slot.choices.size() > 1 && !slot.list)) {
      for (const int nth : {0, 1})
        calls.push_back(with(command, slot, holding(profile, command, slot, legal_item(profile, command, slot, nth))));
    }
  }
  return calls;
}

}  // namespace foulplay
