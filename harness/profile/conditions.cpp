#include <fmt/ranges.h>

#include "harness/profile/sections.hpp"

// Conditions over a view: `requires`, `ensures`, state.changed_by, [always] and [sometimes].
namespace foulplay {
namespace {

// In the order of Bound::Kind.
constexpr auto bound_keys = std::to_array<std::string_view>({"at_least", "at_most", "above", "below"});

void check_view_pointer(const std::string& pointer, const Node& node, const Profile& profile, const Command* command) {
  if (command != nullptr && pointer.starts_with("/before/") && index_by_name(profile.state.values, "before") == none)
    return check_view_pointer(pointer.substr(pointer.find('/', 1)), node, profile, command);
  std::vector<std::string> parts;
  for (const auto* names : {&profile.state.balances, &profile.state.values}) {
    for (const Named& named : *names) parts.push_back('/' + named.name);
  }
  for (const Group& group : profile.state.groups)
    parts.insert(parts.end(), {'/' + group.name, "/my/" + group.name, "/own/" + group.name});
  for (const std::string& slot : command != nullptr ? slot_names(*command) : Fields())
    parts.push_back("/slots/" + slot);
  if (std::ranges::none_of(parts, [&](const std::string& part) { return (pointer + '/').starts_with(part + '/'); }))
    node.fail(parts.empty() ? "this is read from the view, so it needs [state]"
                            : fmt::format("a pointer into the view begins with one of {}", fmt::join(parts, ", ")));
}

void check_hole(const json::value& listed, const Node& node, const Command* command) {
  const auto name = pattern_hole(listed);
  if (name && *name != "me" && (command == nullptr || command->slot(*name) == nullptr))
    node.fail(fmt::format("${{{}}} is neither ${{me}} nor a slot", *name));
}

Condition::Test read_test(const std::string& pointer, const Node& node, const Profile& profile,
                          const Command* command) {
  check_view_pointer(pointer, node, profile, command);
  if (!node.is_table() || Section(node).find("not") || Section(node).find("exists")) {
    if (node.is_table() && node.members().size() > 1) node.fail("`not` and `exists` stand alone");
    Condition::Test test{node.clause(pointer)};
    for (const json::value& listed : test.clause.any_of) check_hole(listed, node, command);
    return test;
  }
  const Section table = node.table({"at_least", "at_most", "above", "below", "plus", "count", "of", "not", "exists"});
  Condition::Test test{{pointer}};
  if (const auto of = table.find("of")) {
    if (!table.find("count")) of->fail("this goes with `count`");
    test.clause = of->clause(pointer);
    for (const json::value& listed : test.clause.any_of) check_hole(listed, node, command);
  }
  table.read("count", test.count, &Node::range);
  for (std::size_t kind = 0; kind < bound_keys.size(); ++kind) {
    if (const auto operand = table.find(bound_keys.at(kind)))
      test.bounds.push_back({static_cast<Condition::Bound::Kind>(kind), read_operand(*operand, profile, command)});
  }
  for (Condition::Bound& bound : test.bounds) table.read("plus", bound.plus, &Node::number);
  if (test.bounds.empty() != test.count.has_value()) node.fail("expected either comparisons or a `count`");
  return test;
}

Invariant read_invariant(const std::string& name, const Node& node, Profile& profile) {
  if (node.is_text()) return {.name = name, .function = read_function(node, profile.dialect)};
  if (node.members().empty() || !Section(node).find("then")) return {name, {}, read_condition(node, profile)};
  const Section table = node.table({"when", "then"});
  return {name, read_condition(table.at("when"), profile), read_condition(table.at("then"), profile)};
}

void read_kept(const Section& state, Profile& profile) {
  for (const auto& [name, commands] : state.members_at("changed_by")) {
    Kept& kept = profile.kept.emplace_back(Kept{name.starts_with('/') ? name : '/' + name});
    check_view_pointer(kept.pointer, commands, profile, nullptr);
    for (const Node& command : commands.items()) kept.changed_by.insert(command.reference(profile.commands, "command"));
  }
}

}  // namespace

std::string read_view_pointer(const Node& node, const Profile& profile, const Command* command) {
  const std::string pointer = node.text().starts_with('/') ? node.text() : '/' + node.text();
  check_view_pointer(pointer, node, profile, command);
  return pointer;
}

json::value read_operand(const Node& node, const Profile& profile, const Command* command) {
  if (!node.is_text()) return node.number();
  check_hole(node.to_json(), node, command);
  return pattern_hole(node.to_json()) ? node.to_json() : json::value(read_view_pointer(node, profile, command));
}

Condition read_condition(const Node& node, const Profile& profile, const Command* command) {
  Condition condition;
  for (const auto& [pointer, test] : node.members())
    condition.tests.push_back(read_test(pointer, test, profile, command));
  if (condition.tests.empty()) node.fail("expected at least one pointer");
  return condition;
}

Condition read_requirement(const Node& node, const Profile& profile, const Command& command) {
  Condition whole;
  for (const Node& part : node.items()) {
    const bool is_case = !part.members().empty() && Section(part).find("then");
    const Condition when =
        is_case ? read_condition(part.table({"when", "then"}).at("when"), profile, &command) : Condition();
    for (Condition::Test& test : read_condition(is_case ? Section(part).at("then") : part, profile, &command).tests) {
      test.when = when.tests;
      whole.tests.push_back(std::move(test));
    }
  }
  return whole;
}

void read_invariants(const Section& root, Profile& profile) {
  if (const auto state = root.find("state")) read_kept(Section(*state), profile);
  for (const auto& [name, node] : root.members_at("always"))
    profile.always.push_back(read_invariant(name, node, profile));
  for (const auto& [name, node] : root.members_at("sometimes"))
    profile.sometimes.push_back(read_invariant(name, node, profile));
}

}  // namespace foulplay
