#pragma once

#include <boost/beast/core/detail/base64.hpp>
#include <optional>
#include <string>

namespace foulplay {

inline std::string to_base64(std::string_view bytes) {
  std::string digits(boost::beast::detail::base64::encoded_size(bytes.size()), '\0');
  boost::beast::detail::base64::encode(digits.data(), bytes.data(), bytes.size());
  return digits;
}

inline std::optional<std::string> from_base64(std::string_view digits) {
  std::string bytes(digits.size(), '\0');
  const auto [written, read] = boost::beast::detail::base64::decode(bytes.data(), digits.data(), digits.size());
  if (digits.find_first_not_of('=', read) != std::string_view::npos) return std::nullopt;
  return bytes.substr(0, written);
}

}  // namespace foulplay
