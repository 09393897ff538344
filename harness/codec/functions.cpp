#include "harness/codec/functions.hpp"

#include <algorithm>
#include <random>

#include "harness/model/examples.hpp"
#include "harness/model/view_document.hpp"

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
    // An example is the only value known to be legal, unless the requirement says otherwise.
    if (slot.example && command.condition.empty() && attempt % 4 != 0) continue;
    call.args.emplace(slot.name, holding(profile, command, slot, legal_item(profile, command, slot, nth)));
  }
  return call;
}

// The usual arguments, with each number that the requirement compares put at its bound and on either side.
std::vector<json::object> around_bounds(const Call& call, const Command& command, const Situation& situation,
                                        const json::object& usual) {
  std::vector<json::object> choices;
  const CallInView seen(situation.profile, situation.views, situation.seat, command, usual);
  for (const Slot& slot : command.slots) {
    for (const double bound : call.args.contains(slot.name) ? std::vector<double>() : seen.bounds_of(slot)) {
      for (const double number : {bound, bound + 1, bound - 1}) {
        if (slot.range.contains(number)) choices.emplace_back(usual)[slot.name] = json_number(number);
      }
    }
  }
  return choices;
}

}  // namespace

std::optional<json::object> choose_args(const Call& call, const Command& command, const Situation& situation,
                                        int unmet) {
  constexpr int most_attempts = 64;
  std::optional<json::object> usual = resolve_args(call, command, situation);
  if (!command.is_conditional() && unmet > 0) return std::nullopt;
  const std::string& source = call.arguments.empty() ? command.arguments : call.arguments;
  const bool asks = situation.adapter != nullptr && (!command.condition.empty() || !source.empty());
  if (!asks && command.requirement.tests.empty()) return usual;
  const json::object view = asks ? view_for_adapter(situation) : json::object();
  if (asks && usual && unmet == 0 && !source.empty()) {
    // Here a failure is the adapter's to mend, so it is let through.
    const json::value offered = situation.adapter->ask(source, *usual, view);
    for (const Slot& slot : command.slots) {
      const json::value* value = find_at(offered, child_pointer("", slot.name));
      if (value != nullptr && !call.args.contains(slot.name)) (*usual)[slot.name] = *value;
    }
  }
  if (!command.is_conditional()) return usual;
  std::vector<json::object> found;
  const auto is_wanted = [&](const std::optional<json::object>& args) {
    if (!args || std::ranges::count(found, *args) > 0) return false;
    if (command.condition.empty() ? CallInView(situation.profile, situation.views, situation.seat, command, *args)
                                            .requirement()
                                            .holds.value_or(true) == (unmet == 0)
                                  : ask(command.condition, *args, view, situation) == (unmet == 0))
      found.push_back(*args);
    return std::ssize(found) >= std::max(unmet, 1);
  };
  if (is_wanted(usual)) return usual;
  for (const json::object& args :
       usual ? around_bounds(call, command, situation, *usual) : std::vector<json::object>()) {
    if (is_wanted(args)) return args;
  }
  const bool free =
      std::ranges::any_of(command.slots, [&](const Slot& slot) { return !call.args.contains(slot.name); });
  for (int attempt = 1; free && attempt < most_attempts; ++attempt) {
    auto args = resolve_args(varied(call, command, situation.profile, attempt), command, situation);
    if (is_wanted(args)) return args;
  }
  return unmet > 0 ? std::nullopt : usual;
}

std::optional<bool> ask_of_view(const std::string& function, const Situation& situation) {
  json::array views;
  for (int seat = 0; seat < max_players; ++seat) {
    const Situation theirs{situation.profile, situation.views, situation.variables, situation.roster, seat};
    if (situation.views.at(seat).current && situation.views.at(seat).standing != Standing::neighbour)
      views.push_back(view_for_adapter(theirs));
  }
  const json::value answer = ask(function, {{"views", std::move(views)}}, view_for_adapter(situation), situation);
  return answer.is_bool() ? std::optional(answer.get_bool()) : std::nullopt;
}

void add_amounts(const Command& command, const Situation& situation, json::object& args) {
  command.for_each_amount([&](const Amount& amount) {
    if (amount.function.empty()) return;
    json::value answer = ask(amount.function, args, view_for_adapter(situation), situation);
    args[amount.answer_key()] = std::move(answer);
  });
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
