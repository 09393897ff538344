#include "harness/oracle/effects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

bool names(const Order& order, const EntityKey& key, const Profile& profile) {
  return order.call().command == none || order.call().ambiguous ||
         std::ranges::any_of(profile.commands[order.call().command].slots, [&](const Slot& slot) {
           return std::ranges::count(keys_named(order.call().args, slot), key) > 0;
         });
}

}  // namespace

// A seat that has gone, or is out of the room, still has the view that it left with.
const Entity* EffectOracle::find_entity(const Views& views, const EntityKey& key) const {
  const Entity* found = nullptr;
  for (int seat = 0; const View& view : views) {
    if (offline_[seat++] || view.standing != Standing::member) continue;
    const auto entry = view.entities.find(key);
    if (entry != view.entities.end() && (found == nullptr || view.owns(*entry->second))) found = entry->second.get();
  }
  return found;
}

void EffectOracle::on_round(const Round& round) {
  if (round.after == nullptr) return;
  for (const Order& order : round.orders) {
    if (!may_act(order) && !obeyed(order)) continue;
    for (const Command& command : profile().commands) {
      if (order.call().command != none && &command != &command_of(order)) continue;
      set_going_.insert(command.later.begin(), command.later.end());
      set_going_.insert(command.spreads.begin(), command.spreads.end());
    }
  }
  for (const Order& order : round.orders) {
    if (!order.plain() || (!obeyed(order) && order.outcome != Outcome::superseded) || !round.unexplained.empty())
      continue;
    const bool contested =
        order.call().coalesced && std::ranges::count(round.orders, order.call().command,
                                                     [](const Order& each) { return each.call().command; }) > 1;
    for (const Effect& effect : command_of(order).effects) {
      const json::value* exception = order.call().args.if_contains(effect.unless);
      const Concern concerned = effect.positional ? Concern::positional
                                : contested       ? Concern::contested
                                                  : Concern::plain;
      if (concerned != concern_ || (exception != nullptr && *exception != false)) continue;
      if (effect.value != none) {
        judge_value(round, order, effect);
      } else if (effect.adds != none) {
        judge_addition(round, order, effect);
      } else {
        judge_entities(round, order, effect);
      }
    }
  }
}

bool EffectOracle::may_move_by_itself(std::string_view field) const {
  return set_going_.contains(field) || profile().state.drifts.contains(field);
}

void EffectOracle::conclude(const Order& order, const std::string& what, const json::value& expected,
                            const json::value& seen, std::string_view field) const {
  const bool untyped = profile().dialect.encoding == Dialect::Encoding::delimited;
  if (same(expected, seen) || (untyped && text_of(read_json(text_of(expected)).value_or(expected)) == text_of(seen))) {
    tested(order.call().command);
  } else {
    violated({order.message.get(),
              order.call().command,
              "",
              fmt::format("{} is {}", what, text_of(expected)),
              "it is " + text_of(seen),
              {std::string(field)}});
  }
}

void EffectOracle::judge_value(const Round& round, const Order& order, const Effect& effect) const {
  const auto overrides = [&](const Order& later) {
    return later.seat() == order.seat() && (may_act(later) || obeyed(later)) &&
           (later.call().command == none ||
            std::ranges::count(command_of(later).effects, effect.value, &Effect::value) > 0);
  };
  const View& view = round.after->at(order.seat());
  const std::string& name = profile().state.values[effect.value].name;
  if (!effect.is || !view.me || may_move_by_itself(name) ||
      std::any_of(&order + 1, round.orders.data() + round.orders.size(), overrides))
    return;
  conclude(order, name, fill_shape(*effect.is, order.call().args), view.values[effect.value], name);
}

void EffectOracle::judge_addition(const Round& round, const Order& order, const Effect& effect) const {
  if (round.lone() == nullptr || may_move_by_itself(appears)) return;
  const View& view = round.after->at(order.seat());
  const auto added = std::ranges::count_if(view.entities, [&](const auto& entry) {
    return entry.first.group == effect.adds && view.owns(*entry.second) &&
           !round.before->at(order.seat()).entities.contains(entry.first);
  });
  const json::value* count = order.call().args.if_contains(effect.count);
  conclude(order, "the number of new " + profile().state.groups[effect.adds].name, count == nullptr ? 1 : *count, added,
           appears);
}

void EffectOracle::judge_entities(const Round& round, const Order& order, const Effect& effect) const {
  const std::vector<EntityKey> keys = keys_named(order.call().args, *command_of(order).slot(effect.slot));
  const std::string field = top_field(effect.field);
  const auto missing = [&](const EntityKey& key) { return find_entity(*round.after, key) == nullptr; };
  if (offline_[order.seat()]) return;
  // With one of them dead, the others' places in the selection may have shifted.
  if (!effect.gone && std::ranges::any_of(keys, missing)) return;
  json::object args = order.call().args;
  for (int position = 0; const EntityKey& key : keys) {
    args["position"] = position++;
    const auto meddles = [&](const Order& other) {
      return &other != &order && (may_act(other) || obeyed(other)) && names(other, key, profile());
    };
    if (std::ranges::any_of(round.orders, meddles)) continue;
    const std::string what = fmt::format("{} {}", profile().state.groups[key.group].name, key.id);
    if (effect.gone) {
      conclude(order, what, "gone", missing(key) ? "gone" : "still there", vanishes);
      continue;
    }
    const Entity* before = find_entity(*round.before, key);
    const json::value* was = before == nullptr ? nullptr : find_at(before->body, effect.field);
    const json::value* is = find_at(find_entity(*round.after, key)->body, effect.field);
    // What the command set going may be over already.
    if ((is == nullptr && may_move_by_itself(field)) || profile().state.drifts.contains(field)) continue;
    const json::value seen = is == nullptr ? "missing" : *is;
    if (effect.is) {
      conclude(order, effect.field + " of " + what, fill_shape(*effect.is, args), seen, field);
    } else if (was != nullptr && was->is_number() && !may_move_by_itself(field)) {
      conclude(order, effect.field + " of " + what, json_number(was->to_number<double>() + effect.change.value_or(0)),
               seen, field);
    }
  }
}

}  // namespace foulplay
