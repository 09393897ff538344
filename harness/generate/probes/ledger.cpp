#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

void probe_books(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  int takes_ms = command.takes_ms;
  for (const Cue& cue : command.setup) takes_ms = std::max(takes_ms, script.command_of(cue.call).takes_ms);
  const auto add = [&](std::string_view title, const Steps& steps, bool optional = true) {
    script.add("economy.ledger", command.name, title, set_up(command) + steps + Steps{check(), wait(takes_ms), check()},
               optional);
  };
  const Call plain{command.name};
  add("once", {send(plain)}, command.costs.empty() && command.gains.empty());
  if (!command.setup.empty()) {
    const Steps again = Steps{send(plain), check()} + set_up(command);
    add("cancelled and redone", again);
    add("cancelled and redone, three times over", again + again + again);
  }
  if (command.costs.empty() && command.gains.empty()) return;
  for (const Command& other : profile.commands) {
    if (feeds(command, other) && other.setup.empty())
      add("back and forth with " + other.name, {together({plain, {other.name}, plain, {other.name}})});
  }
  add("twice, back to back", {together({plain, plain})});
  add("with repeated ids", {send(with_several(profile, command, {0, 0, 1, 0}))});
  add("with several ids", {send(with_several(profile, command, {2, 1, 0}))});
  add("by the other seat", {send(plain, 1)});
  for (const Slot& slot : command.slots) {
    for (int nth = 1; nth < (slot.names_entity() ? 8 : 4); ++nth) {
      add("another `" + slot.name + "`",
          {send(with(command, slot, holding(profile, command, slot, legal_item(profile, command, slot, nth))))});
    }
    if (slot.type != Slot::Type::own) continue;
    const Call on_the_gone =
        with(command, slot, holding(profile, command, slot, json::string(entity_symbol(profile, slot, "gone"))));
    add("again on what is gone", {send(plain), check(), wait(takes_ms), check(), send(on_the_gone)});
  }
}

// A fresh match does not have every kind of entity, so each kind that a command can make is made, and then used.
void probe_products(Script& script, const Command& maker, int group) {
  const Profile& profile = script.profile;
  std::vector<Call> recipes;
  for (const Slot& slot : maker.slots) {
    for (const json::value& choice : slot.choices)
      recipes.push_back(with(maker, slot, holding(profile, maker, slot, choice)));
  }
  if (recipes.empty()) recipes.push_back({maker.name});
  for (const Command& user : profile.commands) {
    for (const Slot& slot : user.slots) {
      if (slot.group != group) continue;
      const auto on_newest = [&](std::string_view whose) {
        return Steps{
            send(with(user, slot, holding(profile, user, slot, json::string(entity_symbol(profile, slot, whose, -1))))),
            check()};
      };
      for (const Call& recipe : recipes) {
        const Steps made = set_up(maker) + Steps{send(recipe), send(recipe, 1), check()};
        script.add("economy.ledger", user.name, "on what " + maker.name + " made",
                   made + on_newest("rival") + on_newest("own"), true);
      }
    }
  }
}

void probe_races(Script& script, const Command& command, const Amount& cost) {
  const Call call{command.name};
  const Step down_to_one = spend_until(call, script.profile.state.balances[cost.balance].name, 0);
  script.add("economy.race", command.name, "three at once, with money for one",
             set_up(command) + Steps{down_to_one, together({call, call, call}), check()}, true);
  for (const Command& other : script.profile.commands) {
    if (&other == &command || !other.setup.empty() ||
        std::ranges::count(other.costs, cost.balance, &Amount::balance) == 0)
      continue;
    script.add("economy.race", command.name, "together with " + other.name,
               set_up(command) + Steps{down_to_one, together({call, {other.name}}), check()}, true);
  }
}

// The buyer is just short, and another command in the same tick makes up for it or not, according to the order.
void probe_contests(Script& script, const Command& command, const Amount& cost) {
  const Call buy{command.name};
  for (const Command& other : script.profile.commands) {
    const bool gift = std::ranges::any_of(
        other.costs, [&](const Amount& each) { return each.balance == cost.balance && !each.to.empty(); });
    const bool sale = std::ranges::any_of(
        other.gains, [&](const Amount& each) { return each.balance == cost.balance && !each.later; });
    if ((!gift && !sale) || !other.setup.empty()) continue;
    for (const int buyer : {0, 1}) {
      Step just_short = spend_until(buy, script.profile.state.balances[cost.balance].name, -1);
      just_short.seat = buyer;
      // A gift is sent in the order that the promise overrules; a seat's own commands are tried both ways round.
      const Steps contest =
          gift ? Steps{send(buyer == 0 ? Call{other.name} : buy, 1), send(buyer == 0 ? buy : Call{other.name}, 0)}
               : Steps{together(buyer == 0 ? std::vector{buy, {other.name}} : std::vector{{other.name}, buy}, buyer)};
      script.add("order.tick", command.name, "in one tick with " + other.name,
                 Steps{just_short} + contest + Steps{check()}, true);
    }
  }
}

// With every seat's money, until the game refuses for a reason that a fresh match cannot give: a full army, say.
void probe_exhaustion(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  const int players = std::max(profile.promises.seats, 2);
  Steps pooling;
  for (const Command& gift : profile.commands) {
    for (const Amount& cost : gift.costs) {
      for (int seat = 1; seat < players && !cost.to.empty() && !cost.times.empty(); ++seat)
        pooling.push_back(send({gift.name, {{cost.times, "@afford/0"}}}, seat));
    }
  }
  std::int64_t turns = 12;
  std::vector<Call> calls{{command.name}};
  for (const Effect& effect : command.effects) {
    // In twos and threes as well, so that one of them straddles a cap.
    if (!effect.count.empty())
      calls.insert(calls.end(), {{command.name, {{effect.count, 2}}}, {command.name, {{effect.count, 3}}}});
    if (effect.adds != none)
      turns = std::clamp<std::int64_t>(profile.state.groups[effect.adds].most.value_or(0) + 1, turns, 100);
  }
  for (const Call& call : calls) {
    const Steps again{check(), send(call), check(), repeat(2, static_cast<int>(turns))};
    script.add("refusal.inert", command.name, "until it is refused", pooling + set_up(command) + again, true);
    script.probes.back().scenario.players =
        std::max(players, script.probes.back().scenario.players == 1 ? 0 : profile.players);
  }
}

void probe_ledger(Script& script) {
  for (const Command& command : script.profile.commands) {
    probe_exhaustion(script, command);
    probe_books(script, command);
    for (const Effect& effect : command.effects) {
      if (effect.adds != none) probe_products(script, command, effect.adds);
    }
    for (const Amount& cost : command.costs) {
      probe_races(script, command, cost);
      if (command.setup.empty()) probe_contests(script, command, cost);
    }
  }
}

const RegisteredProbes ledger_probes({.derive = probe_ledger, .rank = 130});

}  // namespace
}  // namespace foulplay
