#pragma once

#include "harness/model/profile.hpp"

namespace foulplay {

// Symbolic values that a parser, or the code behind it, may mistake for `legal`. `max_bytes` bounds the nesting.
std::vector<json::value> confusions_of(const json::value& legal, std::size_t max_bytes);

}  // namespace foulplay
