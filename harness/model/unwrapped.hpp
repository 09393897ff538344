#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace foulplay {

// A message as the codec hands it on.
struct Unwrapped {
  std::string_view text;  // Empty if the message holds no JSON.
  std::string_view head;  // What came before it; or, for the last message that was decoded from a frame, that frame.
  bool reduced = false;   // It is the view that an adapter made, and the server never sent it.
};

// The number that follows this prefix, if the head is just those two.
std::optional<std::int64_t> number_after(std::string_view prefix, std::string_view head);

}  // namespace foulplay
