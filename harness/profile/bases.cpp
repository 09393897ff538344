// `extends` and [define], which work on the document before it is read as a profile.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/profile/document.hpp"
#include "harness/profile/load.hpp"
#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

bool has_key(const toml::node& step, std::string_view key) { return step.is_table() && step.as_table()->contains(key); }

// The profile's HTTP steps come before the base's steps, and its greetings after them.
void weave_join(toml::array& own, toml::array& base) {
  if (std::ranges::any_of(own, [](const toml::node& step) { return has_key(step, "connect"); })) return;
  auto place = std::find_if(own.cbegin(), own.cend(),
                            [](const toml::node& step) { return has_key(step, "send") || has_key(step, "await"); });
  for (toml::node& step : base) place = own.insert(place, std::move(*step.as_table())) + 1;
}

void inherit(toml::table& own, toml::table& base, bool at_top) {
  for (auto&& [key, inherited] : base) {
    toml::node* given = own.get(key);
    if (given == nullptr) {
      inherited.visit([&own, name = key.str()](auto& node) { own.insert(name, std::move(node)); });
    } else if (at_top && given->is_table() && inherited.is_table()) {
      inherit(*given->as_table(), *inherited.as_table(), false);
    } else if (at_top && key == "join" && given->is_array()) {
      weave_join(*given->as_array(), *inherited.as_array());
    }
  }
}

void extend(toml::table& document) {
  const auto name = Section(Node(document, "")).find("extends");
  if (!name) return;
  std::string file = name->text() + ".toml";
  if (shipped_profile_text(file).empty()) {
    std::vector<std::string_view> names(base_names.begin(), base_names.end());
    names.emplace_back("colyseus-schema");
    file = "bases/" + std::string(names.at(name->choice(names))) + ".toml";
  }
  toml::table base = parse_document(shipped_profile_text(file), file, profile_version);
  extend(base);
  inherit(document, base, true);
}

void substitute(toml::node& node, const std::string& hole, const std::string& text, std::size_t& room) {
  if (auto* value = node.as_string()) {
    for (std::size_t at = value->get().find(hole); at != std::string::npos;
         at = value->get().find(hole, at + text.size())) {
      if (text.size() >= room) Node(node, "define").fail("the definitions expand to more than 1 MiB");
      room -= text.size() + 1;
      value->get().replace(at, hole.size(), text);
    }
  } else if (auto* table = node.as_table()) {
    for (auto&& [key, member] : *table) substitute(member, hole, text, room);
  } else if (auto* items = node.as_array()) {
    for (toml::node& item : *items) substitute(item, hole, text, room);
  }
}

std::string definition(const Node& node) {
  if (!node.is_table()) return node.text();
  const Section table = node.table({"env", "default"});
  const char* value = std::getenv(table.at("env").text().c_str());
  if (value == nullptr && !table.find("default")) node.fail("the environment has no " + table.at("env").text());
  return value == nullptr ? table.at("default").text() : value;
}

}  // namespace

void apply_base_and_definitions(toml::table& document) {
  constexpr std::size_t most_definitions = 100;
  extend(document);
  std::size_t room = max_document_bytes;
  const auto definitions = Section(Node(document, "")).members_at("define");
  if (definitions.size() > most_definitions) definitions.back().second.fail("more than 100 definitions");
  // Definitions are substituted in each other too, so their order does not matter.
  for (const auto& [name, text] : definitions) substitute(document, "${" + name + '}', definition(text), room);
}

}  // namespace foulplay
