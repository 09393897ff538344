#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace foulplay {

// "250ms", "1.5s", "10m" or "2h": from one millisecond to a week.
std::optional<std::int64_t> parse_duration_ms(std::string_view text);

}  // namespace foulplay
