#pragma once

#include <functional>
#include <map>
#include <set>

#include "harness/draft/recording.hpp"
#include "harness/model/toml_text.hpp"

// What a recording suggests about its server, for each part of a profile to draw on.
namespace foulplay {

// Whether the name holds one of these words, in any case.
bool hints_at(std::string_view name, std::initializer_list<std::string_view> words);
// The last member that a pointer names, passing over array indices.
std::string name_at(std::string_view pointer);
// Calls `visit(pointer, node)` for each value that holds no other.
template <class Visit>
void for_each_leaf(const json::value& root, const Visit& visit) {
  walk(root, "", [&](const std::string& pointer, const json::value& node) {
    if (node.is_primitive()) visit(pointer, node);
  });
}

// TOML for a key, and for a string or any other value.

// JSON text in which `hole` may put something else in any node's place.
std::string json_template(
    const json::value& root,
    const std::function<std::optional<std::string>(const std::string&, const json::value&)>& hole);

// The recorded values that must not be written into a profile as they are.
class Variables {
 public:
  // Returns a name that nothing else has.
  std::string add(std::string name, const std::string& value);
  // The hole for a value that the client sent under this name, if it is a variable or looks like a secret.
  std::optional<std::string> hole_for(std::string_view name, const std::string& value);
  bool knows(const std::string& value) const { return names_.contains(value); }
  static bool looks_secret(std::string_view name, std::string_view value);

  std::vector<std::string> from_environment;

 private:
  std::map<std::string, std::string> names_;  // By value.
  std::set<std::string> taken_{"seq", "index", "seats", "seed"};
};

struct StateGuess {
  struct Group {
    std::string name;
    std::string at;
    std::string id;  // "key", or a pointer.
    std::string owner;
    std::map<std::string, std::string> owners;  // By id.
  };
  std::string me;
  const RecordedMessage* welcome = nullptr;
  std::string me_pointer;
  std::vector<Group> groups;
  std::string toml;
};

// Where messages of one direction say what they are.
std::optional<std::string> guess_tag(const std::vector<const json::value*>& messages);
// A pattern for the messages that are of this one's kind.
std::string pattern_for(const json::value& message, const std::optional<std::string>& tag);
StateGuess guess_state(const Recording& recording);

struct JoiningDraft {
  std::string base;  // `extends` and [define].
  std::string steps;
};

// These give the TOML of their sections. Joining marks the greetings, so that they are not taken for commands.
JoiningDraft draft_joining(Recording& recording, const StateGuess& state, Variables& variables);
std::string draft_commands(const Recording& recording, const StateGuess& state, Variables& variables);

}  // namespace foulplay
