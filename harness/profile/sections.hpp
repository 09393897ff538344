#pragma once

#include "harness/profile/table.hpp"

// The readers of a profile's sections, in the order in which they run.
namespace foulplay {

// Returns the variables that a message may use.
Fields read_joining(const Table& root, Profile& profile);
void read_reply(const Node& node, ReplyFormat& reply);
void read_state(const Node& node, StateFormat& state);
void read_promises(const Node& node, Profile& profile);
void read_commands(const Node& node, const Fields& variables, Profile& profile);

Call read_call(const Node& node, const Profile& profile);
int add_limit(const Table& table, std::string_view rate_key, Profile& profile);

// The node's template, which may use no name but these.
Template read_template(const Node& node, const Fields& known);

}  // namespace foulplay
