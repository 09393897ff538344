#pragma once

#include "harness/codec/symbols.hpp"
#include "harness/model/history.hpp"

namespace foulplay {

// Reads an outgoing message back from its bytes, as the profile says that the server must: sets the message's fault,
// and returns the orders in it with the fouls that need no knowledge of the match. Oracles judge by this reading
// alone, so they hold for a mutated message just as for a probe's.
std::vector<Order> read_outgoing(Message& message, const Situation& situation);

}  // namespace foulplay
