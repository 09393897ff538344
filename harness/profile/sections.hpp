#pragma once

#include "harness/profile/node.hpp"

// The readers of a profile's sections, in the order in which they run.
namespace foulplay {

void apply_base_and_definitions(toml::table& document);
void read_dialect(const Node& node, Dialect& dialect);
// Returns the variables that a message may use.
Fields read_joining(const Section& root, Profile& profile);
void read_reply(const Node& node, const Dialect& dialect, ReplyFormat& reply);
void read_state(const Node& node, StateFormat& state);
void read_promises(const Node& node, Profile& profile);
void read_commands(const Node& node, const Fields& variables, Profile& profile);

Utterance read_utterance(const Node& node, const Fields& variables);
Expectation read_expectation(const Node& node);
// Adds their names to the variables.
Captures read_captures(const Section& table, Fields& variables);
Call read_call(const Node& node, const Profile& profile);
int add_limit(const Section& table, std::string_view rate_key, Profile& profile);

// The node's template, which may use no name but these.
Template read_template(const Node& node, const Fields& known);

}  // namespace foulplay
