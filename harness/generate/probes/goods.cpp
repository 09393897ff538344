#include <fmt/core.h>

#include "harness/generate/script.hpp"

// Goods: more than one has, kinds that a route must not take, and two routes at once.
namespace foulplay {
namespace {

// Every kind that some command declares that it gives.
Fields kinds_on_offer(const Profile& profile) {
  Fields kinds;
  for (const Command& command : profile.commands) {
    for (const Flow& flow : command.flows) {
      const std::vector<std::string> holes = flow.kind.names();
      if (!flow.gain || flow.kind.empty() || holes.size() > 1) continue;
      for (const json::value& choice : holes.empty() ? json::array(1) : command.slot(holes.front())->choices)
        kinds.insert(flow.kind.fill({{holes.empty() ? "" : holes.front(), choice}}, Template::Syntax::verbatim));
    }
  }
  kinds.erase(std::string(any_kind));
  return kinds;
}

// What one route is declared not to take, such as what is bound to its owner, is first got and then sent by it.
void probe_forbidden_kinds(Script& script, const Command& command, const Slot& slot, const Fields& kinds) {
  const Profile& profile = script.profile;
  const auto field = std::ranges::find_if(slot.fields, [](const Slot& each) { return !each.choices.empty(); });
  const json::array taken = kinds_for(field == slot.fields.end() ? slot : *field);
  if (std::ranges::none_of(taken, [&](const json::value& kind) { return kinds.contains(text_of(kind)); })) return;
  for (const std::string& kind : kinds) {
    if (std::ranges::count(taken, json::value(kind)) > 0) continue;
    json::value item(kind);
    if (field != slot.fields.end()) {
      item = legal_item(profile, command, slot, 0);
      item.get_object()[field->name] = kind;
    }
    Step step = send(with(command, slot, holding(profile, command, slot, item)));
    Steps steps = acquiring(profile, kind) + set_up(command) + Steps{step, check()};
    // An optional value, such as a price, may be what gets it refused.
    for (const Slot& other : command.slots) {
      if (other.optional && &other != &slot)
        step.edits.push_back({.op = Edit::Op::remove, .at = profile.first_command_pointer() + other.pointer});
    }
    if (!step.edits.empty()) steps = steps + Steps{step, check()};
    script.add("input.range", command.name, fmt::format("`{}` with a {} in hand", slot.name, kind), steps, true);
  }
}

void probe_spending(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  const auto add = [&](const std::string& title, const Steps& steps) {
    script.add("economy.conserved", command.name, title, set_up(command) + steps + Steps{check()}, true);
  };
  for (const Call& call : with_all_one_has(command, {command.name}, 1)) add("one more than there is", {send(call)});
  add("until there is no more", {send({command.name}), check(), repeat(2, 12)});
  for (const Slot& slot : command.slots) {
    if (slot.list && slot.list->high > 1 && slot.unique.empty()) {
      const json::array copies(static_cast<std::size_t>(std::max(slot.list->low, 2.0)),
                               legal_item(profile, command, slot, 0));
      add("with one thing twice", {send(with(command, slot, copies))});
    }
    // A server may look a name up whatever its case, and compare it with the sender's as it is.
    if (slot.type == Slot::Type::seat && !slot.list)
      add("with its own name in capitals", {send(with(command, slot, "@my/me|upper"))});
    for (int nth = 1; nth < 6 && (!slot.fields.empty() || !slot.choices.empty()); ++nth) {
      const Call call = with(command, slot, holding(profile, command, slot, legal_item(profile, command, slot, nth)));
      if (slot.choices.empty() || nth < std::ssize(slot.choices)) add("another `" + slot.name + '`', {send(call)});
    }
  }
  for (const Command& other : profile.commands) {
    const auto competes = [&](const Flow& flow) {
      return !flow.gain && std::ranges::any_of(other.flows, [&](const Flow& theirs) {
        return !theirs.gain && theirs.stock == flow.stock;
      });
    };
    if (&other == &command || std::ranges::none_of(command.flows, competes)) continue;
    const auto greediest = [](const Command& each) {
      std::vector<Call> calls = with_all_one_has(each, {each.name}, 0);
      return calls.empty() ? std::vector<Call>{{each.name}} : calls;
    };
    for (const Call& first : greediest(command)) {
      for (const Call& second : greediest(other))
        script.add_staged("economy.conserved", command.name, "all at once, and by " + other.name + " too",
                          staged_for_both(profile, command, other,
                                          set_up(command) + set_up(other) + Steps{together({first, second}), check()}),
                          true);
    }
  }
}

// Legal play by which a seat parts with all that it has of what the flow takes from it.
Steps parting_with(const Profile& profile, const Flow& taken, const json::object& args) {
  if (taken.amount.balance != none)
    return {{.action = Action::spend, .name = profile.state.balances[taken.amount.balance].name}};
  const json::value kind(taken.kind.fill(args, Template::Syntax::verbatim));
  for (const Command& command : profile.commands) {
    for (const Flow& flow : command.flows) {
      const std::vector<std::string> holes = flow.kind.names();
      if (flow.gain || flow.stock != taken.stock || flow.amount.times.empty() || holes.size() != 1 ||
          !command.setup.empty() || std::ranges::count(command.slot(holes.front())->choices, kind) == 0)
        continue;
      return {send({command.name, {{holes.front(), kind}, {flow.amount.times, "@held/0"}}}), check()};
    }
  }
  return {};
}

// A price of several parts may be taken one part at a time, and refused halfway.
void probe_shortages(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  if (std::ranges::count(command.flows, false, &Flow::gain) < 2) return;
  std::vector<Call> calls{{command.name}};
  for (const Slot& slot : command.slots) {
    const auto sets_a_price = [&](const Flow& flow) { return flow.amount.by == slot.name; };
    for (const json::value& choice : std::ranges::any_of(command.flows, sets_a_price) ? slot.choices : json::array())
      calls.push_back(with(command, slot, choice));
  }
  for (const Call& call : calls) {
    json::object args = call.args;
    for (const Slot& slot : command.slots) args.emplace(slot.name, legal_value(profile, command, slot));
    for (const Flow& flow : command.flows) {
      const Steps lacking = flow.gain ? Steps() : parting_with(profile, flow, args);
      if (lacking.empty()) continue;
      const Steps attempt = set_up(command) + lacking + Steps{send(call), check()};
      script.add("economy.conserved", command.name, "with a part of its price missing", attempt, true);
      // The other parts may have to be made first.
      for (const Workflow& workflow : profile.workflows)
        script.add_staged(
            "economy.conserved", command.name, "with a part of its price missing, after a " + workflow.name,
            staged_for(profile, workflow, steps_of(profile, workflow, 0, workflow.moves.size()) + attempt), true);
    }
  }
}

// The steps of the script that start another game in the same room.
Steps rematch(const Profile& profile, int players) {
  Steps steps;
  for (const ScriptStep& step : std::span(profile.script).first(profile.lobby_steps)) {
    for (const Cue& cue : step.cues) {
      if (profile.room && profile.room->moves_seats(profile.command_index(cue.call.command))) continue;
      for (int seat = 0; seat < players; ++seat) {
        if (is_for(cue.by, profile.cast_of(seat))) steps = steps + Steps{pinned(send(cue.call), seat), check()};
      }
    }
  }
  return steps;
}

// How a pot is shared out depends on how many play and on how the game ends. One scenario has many games, so that an
// ending that is rare comes again in its replays.
void probe_whole_games(Script& script, const Command& move) {
  const Profile& profile = script.profile;
  if (!profile.turns || move.any_turn || move.once || move.during == 0 || profile.state.stocks.empty()) return;
  constexpr int games = 16;
  const Steps game = set_up(move) + Steps{send({move.name}), check(), repeat(2, 24)};
  Scenario evening = staged_for(profile, move, {});
  for (const int most = std::min(profile.room ? profile.room->most : 0, 4);
       evening.players <= std::max(most, profile.players); ++evening.players) {
    evening.steps = game;
    for (int nth = 1; nth < games; ++nth) evening.steps = evening.steps + rematch(profile, evening.players) + game;
    for (int copy = 0; copy < 2; ++copy)
      script.add_staged("economy.conserved", move.name, fmt::format("whole games of {}", evening.players), evening,
                        true);
  }
}

void probe_goods(Script& script) {
  const Fields kinds = kinds_on_offer(script.profile);
  for (const Command& command : script.profile.commands) {
    for (const Slot& slot : command.slots) {
      if (!slot.names_entity()) probe_forbidden_kinds(script, command, slot, kinds);
    }
    if (!command.flows.empty() && !script.profile.state.stocks.empty()) probe_spending(script, command);
    probe_shortages(script, command);
    probe_whole_games(script, command);
  }
}

const RegisteredProbes goods_probes({.derive = probe_goods, .rank = 90, .cheats = true});

}  // namespace
}  // namespace foulplay
