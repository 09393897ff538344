#include <fmt/core.h>

#include "harness/generate/script.hpp"

// Goods: more than one has, kinds that a route must not take, two routes at once, and what is put on and taken off.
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

// The kinds that the slot is declared to take.
json::array kinds_for(const Slot& slot) {
  json::array kinds = slot.choices;
  for (const Pattern::Clause& clause : slot.where.clauses)
    kinds.insert(kinds.end(), clause.any_of.begin(), clause.any_of.end());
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

// For each stock that has a `most`, the first command that brings as much of it as a slot says.
std::vector<std::pair<const Command*, const Slot*>> fillers(const Profile& profile) {
  std::vector<std::pair<const Command*, const Slot*>> found;
  std::set<int> filled;
  for (const Command& command : profile.commands) {
    for (const Flow& flow : command.flows) {
      if (flow.gain && flow.stock != none && profile.state.stocks[flow.stock].most && !flow.amount.times.empty() &&
          command.setup.empty() && filled.insert(flow.stock).second)
        found.emplace_back(&command, command.slot(flow.amount.times));
    }
  }
  return found;
}

Steps fill_with(const Command& filler, const Slot& amount, int seat, int offset) {
  return {pinned(send(with(filler, amount, json::string(fmt::format("@fits/{}", offset)))), seat), check()};
}

// Every route by which goods come is tried on a seat that has no room for more.
void probe_capacity(Script& script, const Command& filler, const Slot& amount) {
  const Profile& profile = script.profile;
  const auto fill = [&](int seat, int offset) { return fill_with(filler, amount, seat, offset); };
  script.add("economy.conserved", filler.name, "one more than fits",
             set_up(filler) + Steps{send({filler.name}), check()} + fill(0, 1) + fill(0, 1) + fill(0, 1), true);
  const Steps full = filling_up(profile);
  for (const Command* other : interlopers(profile)) {
    if (other->flows.empty() && other->setup.empty()) continue;
    const auto add = [&](std::string_view title, const Steps& steps) {
      script.add_staged("economy.conserved", other->name, title,
                        staged_for_both(profile, *other, filler, set_up(*other) + steps + Steps{check()}), true);
    };
    add("with no room for more", full + Steps{send({other->name})});
    // What comes later needs its room kept for it.
    if (other->takes_ms > 0)
      add("and its room is taken meanwhile",
          fill(0, -5) + Steps{send({other->name}), check()} + fill(0, 0) + fill(0, 0));
    add("several at once, with little room",
        fill(0, -4) + fill(0, -4) + Steps{together(std::vector<Call>(3, {other->name}))});
  }
  for (const Workflow& workflow : profile.workflows) {
    const std::size_t last = workflow.moves.size() - 1;
    script.add_staged(
        "economy.conserved", "", workflow.name + ", with no room for more",
        staged_for(profile, workflow,
                   steps_of(profile, workflow, 0, last) + full + steps_of(profile, workflow, last, last + 1)),
        true);
  }
}

// How a pot is shared out depends on how many play and on how the game ends, so it is played to its end, often.
void probe_whole_games(Script& script, const Command& move) {
  const Profile& profile = script.profile;
  if (!profile.turns || move.any_turn || move.once || move.during == 0 || profile.state.stocks.empty()) return;
  constexpr int games = 10;
  Scenario game = staged_for(profile, move, set_up(move) + Steps{send({move.name}), check(), repeat(2, 24)});
  for (const int most = std::min(profile.room ? profile.room->most : 0, 4);
       game.players <= std::max(most, profile.players); ++game.players) {
    for (int nth = 0; nth < games; ++nth)
      script.add_staged("economy.conserved", move.name, fmt::format("a whole game of {}", game.players), game, true);
  }
}

void probe_undo(Script& script, const Command& undoer) {
  const Profile& profile = script.profile;
  const Command& doer = profile.commands[undoer.undo->command];
  const auto nth_way = [&](int nth) {
    Call call{doer.name};
    for (const Slot& slot : doer.slots) {
      if (!slot.numeric()) call.args[slot.name] = holding(profile, doer, slot, legal_item(profile, doer, slot, nth));
    }
    return Steps{send(call), check()};
  };
  const Steps undo{send({undoer.name}), check()};
  const Steps relog = profile.reconnects ? Steps{act(Action::reconnect), check()} : Steps();
  std::vector<std::pair<Steps, Steps>> stocked{{{}, nth_way(0)}};
  for (const Slot& slot : doer.slots) {
    for (const json::value& kind : kinds_for(slot)) {
      if (const Steps steps = acquiring(profile, text_of(kind)); !steps.empty())
        stocked.emplace_back(steps, slot.names_entity() ? nth_way(1) : Steps{send(with(doer, slot, kind)), check()});
    }
  }
  for (const auto& [prelude, other] : stocked) {
    for (const Steps& order :
         {other + undo + other + undo, nth_way(0) + other + undo + undo, other + nth_way(0) + nth_way(0) + undo + undo,
          other + nth_way(1) + undo + undo + undo, other + relog + undo + relog})
      script.add_staged("command.undo", undoer.name, "in turn with " + doer.name,
                        staged_for_both(profile, doer, undoer, prelude + set_up(doer) + order), true);
  }
}

}  // namespace

Steps filling_up(const Profile& profile) {
  Steps steps;
  for (const auto& [filler, amount] : fillers(profile)) {
    for (const int seat : {0, 0, 1, 1}) steps = steps + fill_with(*filler, *amount, seat, 0);
  }
  return steps;
}

void probe_goods(Script& script) {
  const Fields kinds = kinds_on_offer(script.profile);
  for (const auto& [filler, amount] : fillers(script.profile)) probe_capacity(script, *filler, *amount);
  for (const Command& command : script.profile.commands) {
    for (const Slot& slot : command.slots) {
      if (!slot.names_entity()) probe_forbidden_kinds(script, command, slot, kinds);
    }
    if (!command.flows.empty() && !script.profile.state.stocks.empty()) probe_spending(script, command);
    probe_shortages(script, command);
    probe_whole_games(script, command);
    if (command.undo) probe_undo(script, command);
  }
}

}  // namespace foulplay
