#pragma once

#include <cstdint>
#include <string_view>

#include "target/client/translate.hpp"

namespace target::client {

// Reads a packed message from its start. Throws Untranslatable where the bytes run out or cannot be what is asked for.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw Untranslatable("the message ends too soon");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Number>
  Number next() {
    const std::string_view bytes = take(sizeof(Number));
    std::uint64_t value = 0;
    for (std::size_t index = bytes.size(); index-- > 0;) value = value << 8U | static_cast<unsigned char>(bytes[index]);
    return static_cast<Number>(value);
  }

  bool flag() {
    const auto byte = next<std::uint8_t>();
    if (byte > 1) throw Untranslatable("a flag that is neither 0 nor 1");
    return byte == 1;
  }

  boost::json::array point() { return {next<std::int32_t>(), next<std::int32_t>()}; }

  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace target::client
