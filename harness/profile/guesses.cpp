// `guessed`, at the top of a profile and in its commands.
#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

bool has_path(const Section& table, std::string_view path) {
  const std::size_t dot = path.find('.');
  const auto member = table.find(path.substr(0, dot));
  return member &&
         (dot == std::string_view::npos || (member->is_table() && has_path(Section(*member), path.substr(dot + 1))));
}

void read_guessed(const Section& table, const std::string& command, Profile& profile) {
  for (const Node& key : table.items_at("guessed")) {
    if (!has_path(table, key.text())) key.fail("there is no `" + key.text() + "` here, so take it off this list");
    profile.guesses.push_back({command, key.text()});
  }
}

}  // namespace

void read_guesses(const Section& root, Profile& profile) {
  read_guessed(root, "", profile);
  for (const auto& [name, command] : root.members_at("commands")) read_guessed(Section(command), name, profile);
}

}  // namespace foulplay
