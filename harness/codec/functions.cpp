#include "harness/codec/functions.hpp"

#include <algorithm>
#include <random>

#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

json::object view_for_adapter(const Situation& situation) {
  const StateFormat& format = situation.profile.state;
  const View& view = situation.views.at(situation.eyes);
  const json::value* me = situation.variables.at(situation.seat).if_contains("me");
  json::object document{{"me", me == nullptr ? json::value() : *me}};
  for (std::size_t index = 0; index < view.balances.size(); ++index)
    document[format.balances[index].name] = view.balances[index];
  for (std::size_t index = 0; index < view.values.size(); ++index)
    document[format.values[index].name] = view.values[index];
  for (const Group& group : format.groups) document[group.name].emplace_object();
  for (const auto& [key, entity] : view.entities)
    document[format.groups[key.group].name].get_object()[key.id] = entity->body;
  return document;
}

// Null if the function fails, as it may on arguments that it was never meant for.
json::value ask(const std::string& name, const json::object& args, const json::object& view,
                const Situation& situation) try {
  return situation.adapter == nullptr ? json::value() : situation.adapter->ask(name, args, view);
} catch (const Untranslatable&) {
  return nullptr;
}

// The same for the same attempt, so that a scenario replays.
Call varied(Call call, const Command& command, const Profile& profile, int attempt) {
  std::minstd_rand dice(attempt);
  dice.discard(3);
  for (const Slot& slot : command.slots) {
    const int nth = static_cast<int>(dice() / 7 % 64);
    call.args.emplace(slot.name, holding(profile, command, slot, legal_item(profile, command, slot, nth)));
  }
  return call;
}

}  // namespace

std::optional<json::object> choose_args(const Call& call, const Command& command, const Situation& situation,
                                        int unmet) {
  constexpr int most_attempts = 64;
  std::optional<json::object> usual = resolve_args(call, command, situation);
  if (command.condition.empty() && unmet > 0) return std::nullopt;
  const std::string& source = call.arguments.empty() ? command.arguments : call.arguments;
  if (situation.adapter == nullptr || (command.condition.empty() && source.empty())) return usual;
  const json::object view = view_for_adapter(situation);
  if (usual && unmet == 0 && !source.empty()) {
    // Here a failure is the adapter's to mend, so it is let through.
    const json::value offered = situation.adapter->ask(source, *usual, view);
    for (const Slot& slot : command.slots) {
      const json::value* value = find_at(offered, child_pointer("", slot.name));
      if (value != nullptr && !call.args.contains(slot.name)) (*usual)[slot.name] = *value;
    }
  }
  if (command.condition.empty()) return usual;
  const bool free =
      std::ranges::any_of(command.slots, [&](const Slot& slot) { return !call.args.contains(slot.name); });
  for (int attempt = 0, found = 0; attempt < (free ? most_attempts : 1); ++attempt) {
    auto args =
        attempt == 0 ? usual : resolve_args(varied(call, command, situation.profile, attempt), command, situation);
    if (args && ask(command.condition, *args, view, situation) == (unmet == 0) && ++found >= unmet) return args;
  }
  return unmet > 0 ? std::nullopt : usual;
}

void add_amounts(const Command& command, const Situation& situation, json::object& args) {
  for (const auto* amounts : {&command.costs, &command.gains}) {
    for (const Amount& amount : *amounts) {
      if (amount.function.empty()) continue;
      json::value answer = ask(amount.function, args, view_for_adapter(situation), situation);
      args[amount.answer_key()] = std::move(answer);
    }
  }
}

void consult_adapter(Invocation& call, const Situation& situation) {
  if (situation.adapter == nullptr || call.command == none || call.ambiguous || call.foul != Foul::fair) return;
  const Command& command = situation.profile.commands[call.command];
  if (!command.condition.empty()) {
    const json::value holds = ask(command.condition, call.args, view_for_adapter(situation), situation);
    call.unmet = holds == false;
    call.doubtful |= !holds.is_bool();
  }
  add_amounts(command, situation, call.args);
}

void reconsider(Invocation& call, const Situation& situation) {
  const bool was_unmet = call.unmet;
  consult_adapter(call, situation);
  call.doubtful |= call.unmet != was_unmet;
}

}  // namespace foulplay
