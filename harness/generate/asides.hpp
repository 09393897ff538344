#pragma once

#include "harness/generate/script.hpp"

// What the probes of clients with no seat are built from.
namespace foulplay {

// As little of a match as will show whether the server still serves.
Scenario standing_by(const Profile& profile, Steps steps);
// Spreads the steps over several such matches.
void add_aside(Script& script, Rule rule, std::string_view title, const Steps& steps, bool optional = true);

// How many greetings are done at each point where it is the client's turn.
std::vector<int> stages_before_the_seat(const Profile& profile);

// Each part of a message that is no constant, left out or null.
std::vector<Edit> omissions(const json::value& shape);

// A place in the joining where a client puts a value.
struct JoinField {
  std::string part;     // Such as "join 2".
  std::string pointer;  // For an edit.
  bool is_json = true;  // Otherwise it holds only text.
  bool is_leaf = true;
};
std::vector<JoinField> join_fields(const Profile& profile);
Step misjoin(const Script& script, const std::string& part, std::vector<Edit> edits);

// Scenarios whose last steps are timed, each with a long, repetitive or deep value or a large number in one place.
std::vector<Scenario> derive_strains(const Profile& profile);

}  // namespace foulplay
