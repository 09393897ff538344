#pragma once

#include "harness/codec/symbols.hpp"
#include "harness/model/order.hpp"

// The conditions, legal arguments and amounts that depend on the view: by pattern, or left to an adapter.
namespace foulplay {

// As `resolve_args`, but the slots that the call leaves out are chosen so that the command's condition holds, if they
// can be. With `unmet`, they are the nth choice for which it fails, or there are none.
std::optional<json::object> choose_args(const Call& call, const Command& command, const Situation& situation,
                                        int unmet = 0);
// What a function in [always] or [sometimes] says of the seat, given every seat's view too.
std::optional<bool> ask_of_view(const std::string& function, const Situation& situation);
// Puts the answers of the command's amounts among the arguments.
void add_amounts(const Command& command, const Situation& situation, json::object& args);
// Adds those, and whether its condition holds, to a call that is about to be sent.
void consult_adapter(Invocation& call, const Situation& situation);
// As it is sent, which may be after a wait for its rate: a condition that has changed meanwhile settles nothing.
void reconsider(Invocation& call, const Situation& situation);

}  // namespace foulplay
