#include "harness/model/printable.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <array>

namespace foulplay {

std::string printable(std::string_view bytes) {
  // A terminal also obeys the C1 controls, which begin with this byte.
  const bool keep_wide =
      is_utf8(bytes) && bytes.find('\xC2') == std::string_view::npos &&
      // XML has no room for U+FFFE and U+FFFF, and the rest turn the direction of what follows them.
      std::ranges::none_of(std::array{"\xEF\xBF\xBE", "\xEF\xBF\xBF", "\xE2\x80\xAD", "\xE2\x80\xAE"},
                           [&](const char* letter) { return bytes.find(letter) != std::string_view::npos; });
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte < ' ' || byte == 0x7F || (byte > 0x7F && !keep_wide)) {
      text += fmt::format("\\x{:02X}", byte);
    } else {
      text += static_cast<char>(byte);
    }
  }
  return text;
}

std::string printable_lines(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    text += printable(line) + '\n';
    bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
  }
  return text;
}

bool is_utf8(std::string_view bytes) { return simdjson::validate_utf8(bytes.data(), bytes.size()); }

}  // namespace foulplay
