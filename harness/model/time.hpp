#pragma once

#include <cstdint>
#include <limits>

namespace foulplay {

// Microseconds on the driver's clock, which may be a fake one.
using Time = std::int64_t;

inline constexpr Time never = std::numeric_limits<Time>::max();

constexpr Time from_ms(std::int64_t ms) { return ms * 1000; }
constexpr double to_seconds(Time time) { return static_cast<double>(time) / 1e6; }

// What a server whose clock counts whole milliseconds may be off by, between two readings.
inline constexpr Time clock_grain = from_ms(2);

}  // namespace foulplay
