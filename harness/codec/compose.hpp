#pragma once

#include "harness/codec/symbols.hpp"

namespace foulplay {

// The payloads of one copy of a send step, numbered from `first_seq`. None if a symbol in it does not resolve.
std::vector<std::string> compose(const Step& step, const Situation& situation, std::int64_t first_seq);

}  // namespace foulplay
