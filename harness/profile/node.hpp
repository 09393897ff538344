#pragma once

#include <toml++/toml.h>

#include "harness/model/profile.hpp"

namespace foulplay {

// "; did you mean ...?" if one of the names is a slip or two away from the given one; otherwise nothing.
std::string did_you_mean(std::string_view given, std::span<const std::string_view> names);

class Section;

// One TOML value, read as what it has to be. Each failure is a UsageError with the file, the line and the key.
class Node {
 public:
  Node(const toml::node& node, std::string path) : node_(&node), path_(std::move(path)) {}

  [[noreturn]] void fail(std::string_view cause) const;
  int line() const { return static_cast<int>(node_->source().begin.line); }
  bool is_text() const { return node_->is_string(); }
  bool is_table() const { return node_->is_table(); }

  // "FILE:LINE"
  std::string place() const;
  // "FILE:LINE: KEY"
  std::string whereabouts() const { return path_.empty() ? place() : place() + ": " + path_; }

  std::string text() const;
  Cited cited() const { return {text(), whereabouts()}; }
  // A string, a byte, or a list of bytes.
  std::string bytes() const;
  bool flag() const;
  double number() const;
  double positive() const;
  int integer(int least, int most) const;
  int duration_ms() const;
  Range range() const;
  std::string pointer() const;
  Template text_template() const;
  json::value shape() const;
  json::value to_json() const;
  Pattern pattern() const;
  // One that may list these as "${name}".
  Pattern pattern_with(const Fields& holes) const;
  Pattern::Clause clause(const std::string& pointer) const;
  Fields names() const;
  Endings endings() const;
  std::size_t choice(std::span<const std::string_view> options) const;
  std::size_t choice(std::initializer_list<std::string_view> options) const { return choice(std::span(options)); }

  // A lone value counts as a list of one.
  std::vector<Node> items() const;
  // In the order of the file.
  std::vector<std::pair<std::string, Node>> members() const;
  // Refuses any other key.
  Section table(std::initializer_list<std::string_view> keys) const;

  // The index of the item that this text names.
  template <class Items>
  int reference(const Items& known, std::string_view what) const {
    const int index = index_by_name(known, text());
    if (index == none) {
      std::vector<std::string_view> names;
      names.reserve(known.size());
      for (const auto& item : known) names.push_back(item.name);
      fail("there is no " + std::string(what) + " called \"" + text() + "\"" + did_you_mean(text(), names));
    }
    return index;
  }

 protected:
  const toml::node* node_;
  std::string path_;
};

class Section : public Node {
 public:
  explicit Section(const Node& node) : Node(node) {}

  std::optional<Node> find(std::string_view key) const;
  Node at(std::string_view key) const;

  std::vector<Node> items_at(std::string_view key) const;
  std::vector<std::pair<std::string, Node>> members_at(std::string_view key) const;

  // Sets `into` if the key is there.
  template <class Into, class Read>
  void read(std::string_view key, Into& into, Read how) const {
    if (const auto node = find(key)) into = std::invoke(how, *node);
  }
};

}  // namespace foulplay
