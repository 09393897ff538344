#pragma once

#include "harness/model/profile.hpp"

namespace foulplay {

// Symbolic values that a parser, or the code behind it, may mistake for `legal`.
std::vector<json::value> confusions_of(const json::value& legal);

// Symbolic values that tend to make such code throw. `max_bytes` bounds the nesting.
std::vector<json::value> hostile_values(std::size_t max_bytes);

}  // namespace foulplay
