#include <fmt/format.h>

#include <boost/json/parse.hpp>

#include "harness/profile/sections.hpp"

namespace foulplay {

// [[state.on]]

namespace {

using Verb = Fold::Verb;

// In the order of the verbs, which is the order in which they apply.
constexpr auto verb_keys =
    std::to_array<std::string_view>({"clear", "set", "replace", "merge", "upsert", "remove", "append"});

// Splits at each slash that is not inside a hole.
std::vector<std::string> steps_of(const std::string& target, const Node& node) {
  std::vector<std::string> steps(1);
  for (bool in_hole = false; const char letter : target) {
    in_hole = letter == '{' || (in_hole && letter != '}');
    letter == '/' && !in_hole ? static_cast<void>(steps.emplace_back()) : steps.back().push_back(letter);
  }
  for (const std::string& step : steps) {
    const bool hole = step == me_hole || (step.starts_with("${/") && step.find('}') == step.size() - 1);
    if (!hole && step.find("${") != std::string::npos)
      node.fail(R"(a step of the path is plain text, ${me}, or a pointer such as ${/id})");
  }
  return steps;
}

Fold read_target(Verb verb, const std::string& target, const Node& node, const StateFormat& state) {
  Fold fold{.verb = verb, .path = steps_of(target, node)};
  const std::string name = fold.path.front();
  fold.path.erase(fold.path.begin());
  std::vector<std::string_view> names;
  const auto look_in = [&](const auto& items, Fold::Part part) {
    for (const auto& item : items) names.push_back(item.name);
    fold.part = part;
    return (fold.index = index_by_name(items, name)) != none;
  };
  if (!look_in(state.balances, Fold::Part::balance) && !look_in(state.values, Fold::Part::value) &&
      !look_in(state.groups, Fold::Part::group))
    node.fail(fmt::format("[state] has no balance, value or group called \"{}\"{}", name, did_you_mean(name, names)));
  const bool whole_group = fold.part == Fold::Part::group && fold.path.empty();
  if (whole_group && (verb == Verb::set || verb == Verb::append))
    node.fail("a group takes clear, replace, merge, upsert or remove; its entities' fields take the rest");
  if (!whole_group && verb == Verb::upsert) node.fail("only a group in state.entities has ids to upsert by");
  return fold;
}

void read_source(const Node& node, Fold& fold) {
  if (!node.is_table()) {
    fold.source = node.pointer();
    return;
  }
  const Section table = node.table({"is", "json"});
  if (table.members().size() != 1) node.fail("expected exactly one of is and json");
  json::error_code error;
  fold.constant = table.find("is") ? table.at("is").to_json() : json::parse(table.at("json").text(), error);
  if (error) node.fail("it is not JSON (" + error.message() + ")");
}

}  // namespace

EventRule read_event_rule(const Node& node, StateFormat& state) {
  const Section table =
      node.table({"when", "clear", "set", "replace", "merge", "upsert", "remove", "append", "capture"});
  EventRule rule{.when = table.at("when").pattern_with({"me"}), .captures = read_named(table, "capture")};
  for (const Node& target : table.items_at("clear"))
    rule.folds.emplace_back(read_target(Verb::clear, target.text(), target, state)).constant.emplace();
  for (std::size_t verb = index_of(Verb::set); verb < verb_keys.size(); ++verb) {
    for (const auto& [target, source] : table.members_at(verb_keys.at(verb))) {
      Fold& fold = rule.folds.emplace_back(read_target(static_cast<Verb>(verb), target, source, state));
      read_source(source, fold);
      // What the server calls a value, by which its copies are known.
      if (fold.part == Fold::Part::value && fold.path.empty() && state.values[fold.index].pointer.empty())
        state.values[fold.index].pointer = fold.source;
    }
  }
  if (rule.folds.empty() && rule.captures.empty())
    node.fail("it does nothing: give it set, merge, replace, upsert, remove, append, clear or capture");
  return rule;
}

}  // namespace foulplay
