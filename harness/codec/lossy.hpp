#pragma once

#include "harness/codec/symbols.hpp"
#include "harness/model/order.hpp"

// Giving a message the benefit of the doubt, where its wire keeps less than JSON does.
namespace foulplay {

// Delimited text has no types, so each field gets the one that the shape wants, if it can be read so.
void restore_types(const json::value& shape, const Command* command, const Situation& situation, json::value& value);

// Protobuf does not tell a default from a field that was left out. Drops those that the shape has no need of, and
// returns whether all that it does need is there: for what is not, a server may rightly take defaults.
bool settle_defaults(const json::value& shape, const Command* command, json::value& value);

// For bytes that nothing reads back: whether they show what is odd about the call, so that no encoder can have made
// something legal of it.
bool spells_out(std::string_view payload, const Invocation& call, const Situation& situation);

}  // namespace foulplay
