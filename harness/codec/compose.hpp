#pragma once

#include "harness/codec/symbols.hpp"
#include "harness/model/order.hpp"

namespace foulplay {

// The messages of one copy of a send step, numbered from `first_seq`, with their payloads and what those are meant to
// say. None if a symbol in it does not resolve. Throws Untranslatable if the wire cannot carry it.
std::vector<Message> compose(const Step& step, const Situation& situation, std::int64_t first_seq);

}  // namespace foulplay
