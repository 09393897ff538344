#pragma once

#include <span>

#include "harness/model/json.hpp"

// Delimited text as the JSON array of its fields, and back. The separators go from the outermost in.
namespace foulplay {

std::string to_delimited(const json::value& message, std::span<const std::string> separators);
json::array from_delimited(std::string_view text, std::span<const std::string> separators);
std::vector<std::string_view> split_at(std::string_view text, std::string_view separator);

// Text has more ways to write a number than JSON has: 05, +5 and .5 are numbers too.
bool spells_a_number(std::string_view text);

}  // namespace foulplay
