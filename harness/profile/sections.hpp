#pragma once

#include <functional>

#include "harness/profile/node.hpp"

// The readers of a profile's sections, in the order in which they run.
namespace foulplay {

void apply_base_and_definitions(toml::table& document);
void read_dialect(const Node& node, Dialect& dialect);
void read_adapter(const Node& node, Dialect& dialect);
// The names of roles and phases, which later sections refer to.
void read_cast(const Section& root, Profile& profile);
// Returns the variables that a message may use.
Fields read_joining(const Section& root, Profile& profile);
void read_reply(const Node& node, Profile& profile);
void read_state(const Node& node, Profile& profile);
// The names that the steps of the script capture.
void declare_script_captures(const Section& root, Fields& variables, Profile& profile);
void read_promises(const Node& node, const Fields& variables, Profile& profile);
void read_stocks(const Section& state, Profile& profile);
void read_movement_position(const Section& root, Profile& profile);
// With [workflows], which they and their setups refer to.
void read_commands(const Section& root, const Fields& variables, Profile& profile);
void read_fillings(const Section& state, Profile& profile);
void read_movement_command(const Section& root, Profile& profile);
void read_invariants(const Section& root, Profile& profile);
void read_bots(const Section& root, Profile& profile);
// In milliseconds.
Range read_think(const Node& node);

// [room], [[lobby]] and [[play]], and what roles and phases say of the state.
void read_rooms(const Section& root, const Fields& variables, Profile& profile);

// Once all else has been read.
void read_guesses(const Section& root, Profile& profile);
void list_pointers(const Section& root, Profile& profile);

void read_prices(const Section& table, Command& command, Profile& profile);
void read_limits(const Section& table, Command& command, Profile& profile);
Undo read_undo(const Node& node, const Profile& profile);
void read_workflows(const Section& root, Profile& profile);
// Adds the steps that come before the command in the workflow that the node names.
void set_up_by_workflow(const Node& node, Command& command, const Profile& profile);

// These are over a view and, with a command, over its slots too.
Condition read_condition(const Node& node, const Profile& profile, const Command* command = nullptr);
std::string read_view_pointer(const Node& node, const Profile& profile, const Command* command = nullptr);
Condition read_requirement(const Node& node, const Profile& profile, const Command& command);
json::value read_operand(const Node& node, const Profile& profile, const Command* command = nullptr);

Fields slot_names(const Command& command);
bool is_quantity(const Slot& slot);
// The name of a slot that passes the test, or nothing if the key is absent.
std::string slot_at(const Section& table, std::string_view key, const Command& command,
                    const std::function<bool(const Slot&)>& fits = {}, std::string_view need = "");
json::object read_args(const Section& table, const Command& command);
Slot read_slot(const std::string& name, const Node& node, const Fields& variables, const Profile& profile);
EventRule read_event_rule(const Node& node, StateFormat& state);
std::vector<Named> read_named(const Section& table, std::string_view key);
// The names in the table's `secret`, which must be among these captures.
void read_late_secrets(const Section& table, const std::vector<Named>& captures, Profile& profile);
JoinStep read_fetch(const Section& table, const Fields& variables);
Roles read_roles(const Node& node, const Profile& profile);
Phases read_phases(const Node& node, const Profile& profile);
// With `in_setup`, `by` is "sender" or "rival"; otherwise it names roles.
Cue read_cue(const Node& node, const Profile& profile, bool in_setup);
// As often as its `times` says.
void add_to_setup(const Node& node, const Profile& profile, std::vector<Cue>& setup);
void read_keepalive(const Node& node, const Fields& variables, Dialect& dialect);
// The name of one of the adapter's functions.
std::string read_function(const Node& node, Dialect& dialect);
void read_packets(const Node& node, const Fields& variables, Dialect& dialect);
// A template, or bytes as a raw symbol.
std::string read_packet(const Node& node);
Utterance read_utterance(const Node& node, const Fields& variables);
Expectation read_expectation(const Node& node);
// Adds their names to the variables.
Captures read_captures(const Section& table, Fields& variables);
Call read_call(const Node& node, const Profile& profile);
int add_limit(const Section& table, std::string_view rate_key, Profile& profile);
// A bucket, or so many in each window.
int read_rate(const Node& node, Profile& profile);

// The node's template, which may use no name but these.
Template read_template(const Node& node, const Fields& known);

}  // namespace foulplay
