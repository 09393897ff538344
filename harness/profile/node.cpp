#include "harness/profile/node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/model/edit_distance.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/duration.hpp"

namespace foulplay {
namespace {

std::string below(const std::string& path, std::string_view key) {
  return path.empty() ? std::string(key) : fmt::format("{}.{}", path, key);
}

}  // namespace

std::string did_you_mean(std::string_view given, std::span<const std::string_view> names) {
  const auto distance = [&](std::string_view name) { return edit_distance(given, name); };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  const bool near = nearest != names.end() && distance(*nearest) <= std::max<std::size_t>(2, given.size() / 3);
  return near ? fmt::format("; did you mean `{}`?", *nearest) : "";
}

std::string Node::place() const {
  const auto& file = node_->source().path;
  return fmt::format("{}:{}", file ? *file : "profile", std::max(line(), 1));
}

void Node::fail(std::string_view cause) const { throw UsageError(fmt::format("{}: {}", whereabouts(), cause)); }

std::string Node::bytes() const {
  if (is_text()) return text();
  std::string bytes;
  for (const Node& item : items()) bytes += static_cast<char>(item.integer(0, 255));
  return bytes;
}

std::string Node::text() const {
  if (!is_text()) fail("expected a string");
  return node_->as_string()->get();
}

bool Node::flag() const {
  if (!node_->is_boolean()) fail("expected true or false");
  return node_->as_boolean()->get();
}

double Node::number() const {
  if (const auto* whole = node_->as_integer()) return static_cast<double>(whole->get());
  if (!node_->is_floating_point() || !(std::abs(node_->as_floating_point()->get()) < 1e18)) fail("expected a number");
  return node_->as_floating_point()->get();
}

double Node::positive() const {
  if (number() <= 0 || number() > 1e9) fail("expected a number above 0, and at most 1000000000");
  return number();
}

int Node::integer(int least, int most) const {
  if (!node_->is_integer() || number() < least || number() > most)
    fail(fmt::format("expected an integer from {} to {}", least, most));
  return static_cast<int>(number());
}

int Node::duration_ms() const {
  const auto ms = is_text() ? parse_duration_ms(text()) : std::nullopt;
  if (!ms || *ms > 600'000) fail(R"(expected a duration of up to 10 minutes, such as "250ms" or "2s")");
  return static_cast<int>(*ms);
}

Range Node::range() const {
  const std::vector<Node> ends = items();
  if (ends.size() != 2 || ends[0].number() > ends[1].number()) fail("expected [lowest, highest]");
  constexpr double exact = 9007199254740991.0;
  if (ends[0].number() < -exact || ends[1].number() > exact) fail("a range must lie within ±(2^53 − 1)");
  return {ends[0].number(), ends[1].number()};
}

std::string Node::pointer() const {
  if (!text().empty() && !text().starts_with('/'))
    fail(fmt::format(R"(expected a JSON pointer, such as "/{}")", text()));
  return text();
}

Template Node::text_template() const {
  try {
    return Template(text());
  } catch (const std::invalid_argument& error) {
    fail(error.what());
  }
}

json::value Node::shape() const {
  try {
    return text_template().shape();
  } catch (const std::invalid_argument& error) {
    fail(error.what());
  }
}

json::value Node::to_json() const {
  if (is_text()) return json::string(text());
  if (node_->is_boolean()) return flag();
  if (node_->is_integer()) return node_->as_integer()->get();
  if (node_->is_array()) {
    json::array array;
    for (const Node& item : items()) array.push_back(item.to_json());
    return array;
  }
  if (!is_table()) return number();
  json::object object;
  for (const auto& [key, member] : members()) object[key] = member.to_json();
  return object;
}

Pattern::Clause Node::clause(const std::string& pointer) const {
  if (!pointer.empty() && !pointer.starts_with('/'))
    fail(fmt::format(R"(the key must be a JSON pointer, such as "/{}")", pointer));
  Pattern::Clause clause{pointer};
  const auto operand = [&](std::string_view test) {
    return is_table() && members().size() == 1 ? Section(*this).find(test) : std::nullopt;
  };
  if (const auto exists = operand("exists")) {
    clause.exists = exists->flag();
    return clause;
  }
  clause.negated = operand("not").has_value();
  for (const Node& item : operand("not").value_or(*this).items()) clause.any_of.push_back(item.to_json());
  return clause;
}

Pattern Node::pattern_with(const Fields& holes) const {
  const Pattern read = pattern();
  for (const Pattern::Clause& each : read.clauses) {
    for (const json::value& listed : each.any_of) {
      if (const auto name = pattern_hole(listed); name && !holes.contains(*name))
        Section(*this)
            .at(each.pointer)
            .fail(fmt::format("${{{}}} means nothing here; the names are {}", *name, fmt::join(holes, ", ")));
    }
  }
  return read;
}

Pattern Node::pattern() const {
  Pattern pattern;
  for (const auto& [pointer, wanted] : members()) {
    pattern.clauses.push_back(wanted.clause(pointer));
  }
  return pattern;
}

Fields Node::names() const {
  Fields names;
  for (const Node& item : items()) names.insert(text_of(item.to_json()));
  return names;
}

Endings Node::endings() const {
  constexpr std::array words{dropped, closed_without_code, ignored};
  Endings endings;
  for (const Node& item : items()) {
    endings.push_back(item.is_text() ? words.at(item.choice({"drop", "no-code", "ignore"})) : item.integer(1000, 4999));
  }
  if (endings.empty()) fail("expected at least one close code");
  return endings;
}

std::size_t Node::choice(std::span<const std::string_view> options) const {
  const auto found = std::ranges::find(options, text());
  if (found == options.end()) fail(fmt::format("expected one of: {}", fmt::join(options, ", ")));
  return found - options.begin();
}

std::vector<Node> Node::items() const {
  if (!node_->is_array()) return {*this};
  std::vector<Node> items;
  for (const toml::node& item : *node_->as_array()) items.emplace_back(item, path_);
  return items;
}

std::vector<std::pair<std::string, Node>> Node::members() const {
  if (!is_table()) fail("expected a table");
  std::vector<std::pair<std::string, Node>> members;
  for (const auto& [key, member] : *node_->as_table())
    members.emplace_back(key.str(), Node(member, below(path_, key.str())));
  std::ranges::sort(members, {}, [](const auto& member) { return member.second.node_->source().begin; });
  return members;
}

Section Node::table(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, member] : members()) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    const std::string guess = did_you_mean(key, keys);
    member.fail(fmt::format("unknown key{} The keys here are {}", guess.empty() ? "." : guess, fmt::join(keys, ", ")));
  }
  return Section(*this);
}

std::optional<Node> Section::find(std::string_view key) const {
  const toml::node* member = node_->as_table()->get(key);
  return member == nullptr ? std::nullopt : std::optional(Node(*member, below(path_, key)));
}

Node Section::at(std::string_view key) const {
  const auto member = find(key);
  if (!member) fail(fmt::format("`{}` is missing", key));
  return *member;
}

std::vector<Node> Section::items_at(std::string_view key) const {
  return find(key) ? at(key).items() : std::vector<Node>();
}

std::vector<std::pair<std::string, Node>> Section::members_at(std::string_view key) const {
  return find(key) ? at(key).members() : std::vector<std::pair<std::string, Node>>();
}

}  // namespace foulplay
