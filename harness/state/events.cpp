#include "harness/state/events.hpp"

#include <boost/json/serialize.hpp>

#include "harness/model/examples.hpp"
#include "harness/state/entities.hpp"

namespace foulplay {
namespace {

// A lone entity, or an array or object of them.
std::vector<Entity> entities_in(const Group& group, int index, const json::value& given, std::string_view me) {
  std::vector<Entity> entities;
  const auto add = [&](std::string_view key, const json::value& body) {
    if (entities.size() == max_entities_in_a_message) return;
    if (auto entity = read_entity(group, index, key, body, me)) entities.push_back(std::move(*entity));
  };
  if (is_lone_entity(group, given)) {
    add("", given);
  } else if (const auto* items = given.if_array()) {
    for (std::size_t position = 0; const json::value& item : *items) add(std::to_string(position++), item);
  } else if (const auto* members = given.if_object()) {
    for (const auto& [key, member] : *members) add(key, member);
  }
  return entities;
}

// Nothing if the event lacks what the fold reads from it.
std::optional<Update::Folding> fill_in(const Fold& fold, const json::value& event, std::string_view me) {
  Update::Folding folding{&fold};
  for (const std::string& step : fold.path) {
    if (!step.starts_with("${") || step == me_hole) {
      folding.path.emplace_back(step == me_hole ? me : step);
      continue;
    }
    const json::value* key = find_at(event, std::string_view(step).substr(2, step.size() - 3));
    if (key == nullptr || key->is_null()) return std::nullopt;
    folding.path.push_back(text_of(*key));
  }
  const json::value* value = fold.constant ? &*fold.constant : find_at(event, personal(fold.source, me));
  if (value == nullptr) return std::nullopt;
  folding.value = *value;
  return folding;
}

void add_fold(const StateFormat& format, const Fold& fold, std::string_view me, std::size_t bytes, Update& update) {
  auto folding = fill_in(fold, *update.whole, me);
  if (!folding) return;
  update.state_has_canary |= json::serialize(folding->value).find(canary) != std::string::npos;
  if (fold.part == Fold::Part::group && fold.path.empty() && fold.verb != Fold::Verb::remove) {
    share_out(entities_in(format.groups[fold.index], fold.index, std::exchange(folding->value, {}), me), bytes,
              folding->entities);
    update.entities.insert(update.entities.end(), folding->entities.begin(), folding->entities.end());
  } else if (fold.part == Fold::Part::balance && fold.verb == Fold::Verb::set) {
    update.balances.resize(format.balances.size());
    update.balances[fold.index] = folding->value;
  }
  update.foldings.push_back(std::move(*folding));
}

bool is_about_commands(const EventRule& rule) {
  return std::ranges::count(rule.when.clauses, "/$obeyed", &Pattern::Clause::pointer) > 0;
}

}  // namespace

std::string named_in(const Update& update, std::string_view me) {
  for (const auto& [name, value] : update.captures) {
    if (name == "me" && !value.is_null()) return text_of(value);
  }
  return std::string(me);
}

Update read_obeyed(const StateFormat& format, const std::string& command, const json::object& sent,
                   std::string_view me) {
  if (std::ranges::none_of(format.events, is_about_commands)) return {};
  json::object args = sent;
  args["$obeyed"] = command;
  Update update{.whole = std::make_shared<const json::value>(std::move(args))};
  const json::object holes{{"me", me}};
  for (const EventRule& rule : format.events) {
    if (!is_about_commands(rule) || !rule.when.matches(*update.whole, &holes)) continue;
    update.has_state = true;
    for (const Fold& fold : rule.folds) add_fold(format, fold, me, 0, update);
  }
  // The server never sent it.
  update.whole = nullptr;
  update.state_has_canary = false;
  return update;
}

void read_events(const StateFormat& format, std::string_view me, std::size_t bytes, Update& update) {
  const json::object holes{{"me", me.empty() ? json::value() : json::value(me)}};
  for (const EventRule& rule : format.events) {
    if (!rule.when.matches(*update.whole, &holes)) continue;
    update.has_state = true;
    for (const Named& capture : rule.captures) {
      if (const json::value* value = find_at(*update.whole, personal(capture.pointer, me)))
        update.captures.emplace_back(capture.name, *value);
    }
    for (const Fold& fold : rule.folds) add_fold(format, fold, named_in(update, me), bytes, update);
  }
}

}  // namespace foulplay
