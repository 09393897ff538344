#pragma once

#include <boost/algorithm/hex.hpp>
#include <optional>
#include <string>

namespace foulplay {

inline std::string to_hex(std::string_view bytes) { return boost::algorithm::hex_lower(std::string(bytes)); }

inline std::optional<std::string> from_hex(std::string_view text) try {
  return boost::algorithm::unhex(std::string(text));
} catch (const boost::algorithm::hex_decode_error&) {
  return std::nullopt;
}

}  // namespace foulplay
