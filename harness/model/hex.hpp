#pragma once

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <optional>
#include <string>

#include "harness/model/json.hpp"

namespace foulplay {

inline std::string to_hex(std::string_view bytes) { return boost::algorithm::hex_lower(std::string(bytes)); }

inline std::optional<std::string> from_hex(std::string_view text) {
  const bool digits = std::ranges::all_of(text, [](unsigned char letter) { return std::isxdigit(letter) != 0; });
  return digits && text.size() % 2 == 0 ? std::optional(boost::algorithm::unhex(std::string(text))) : std::nullopt;
}

// The text by which a secret is known: a string, or the digits of a {"$bin"}. Empty for any other value.
inline std::string secret_text(const json::value& value) {
  const json::value* digits = find_at(value, "/$bin");
  return value.is_string() ? text_of(value) : digits != nullptr ? text_of(*digits) : "";
}

}  // namespace foulplay
