#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "target/commands/commands.hpp"

namespace target::ingress {

// Time since an arbitrary start. The core is handed its time, and reads no clock.
using Micros = std::int64_t;
constexpr Micros from_ms(std::int64_t ms) { return ms * 1000; }

struct Rate {
  int per_second = 0;
  int burst = 0;
};

struct Limits {
  int tick_hz = 20;
  int message_bytes = 1024;
  int budget_bytes = 16 * 1024;
  int ring_bytes = 4 * 1024;
  int ack_cap = 8;
  int ping_rate = 10;
  int ping_burst = 20;
  int abuse_refusals = 64;
  int abuse_window_ms = 1000;
  int abuse_windows = 3;
  int hello_timeout_ms = 5000;
  int idle_timeout_ms = 30'000;
  int empty_match_ms = 30'000;
  int stall_ms = 3000;
  int backlog_bytes = 256 * 1024;
  int send_buffer_bytes = 32 * 1024;
  int close_grace_ms = 1000;
  int max_spectators = 8;
  int max_matches = 16'384;
  int max_connections = 16'384;
  std::array<Rate, commands::type_count> rates = declared_rates();

  static std::array<Rate, commands::type_count> declared_rates();

  // The largest message that is read at all.
  std::size_t readable_bytes() const;

  // Why these limits could not hold, if they could not.
  std::optional<std::string> contradiction() const;
};

struct LimitFlag {
  const char* name;
  int Limits::* member;
  const char* meaning;
};

std::span<const LimitFlag> limit_flags();

}  // namespace target::ingress
