#include "target/ingress/limits.hpp"

#include "target/flaws/flaws.hpp"
#include "target/ingress/ring.hpp"

namespace target::ingress {

std::span<const LimitFlag> limit_flags() {
  static constexpr auto flags = std::to_array<LimitFlag>({
      {"--tick-hz", &Limits::tick_hz, "Ticks a second"},
      {"--message-bytes", &Limits::message_bytes, "Largest message"},
      {"--budget-bytes", &Limits::budget_bytes, "Payload that a seat may send in a second"},
      {"--ring-bytes", &Limits::ring_bytes, "Size of a connection's command ring"},
      {"--ack-cap", &Limits::ack_cap, "Network-side refusals in one frame"},
      {"--ping-rate", &Limits::ping_rate, "Pings a second"},
      {"--ping-burst", &Limits::ping_burst, "Pings at once"},
      {"--abuse-refusals", &Limits::abuse_refusals, "Refusals that a calm window may hold"},
      {"--abuse-window-ms", &Limits::abuse_window_ms, "Length of an abuse window"},
      {"--abuse-windows", &Limits::abuse_windows, "Adjacent hot windows that close a connection"},
      {"--hello-timeout-ms", &Limits::hello_timeout_ms, "Time to say hello"},
      {"--idle-timeout-ms", &Limits::idle_timeout_ms, "Time without a whole message"},
      {"--empty-match-ms", &Limits::empty_match_ms, "Life of a match with no connection"},
      {"--stall-ms", &Limits::stall_ms, "Time that output may stay undrained"},
      {"--backlog-bytes", &Limits::backlog_bytes, "Undrained output"},
      {"--send-buffer-bytes", &Limits::send_buffer_bytes, "SO_SNDBUF"},
      {"--close-grace-ms", &Limits::close_grace_ms, "Time from a close frame to the drop"},
      {"--max-spectators", &Limits::max_spectators, "Spectators in a match"},
      {"--max-matches", &Limits::max_matches, "Matches at once"},
      {"--max-connections", &Limits::max_connections, "WebSocket connections at once"},
  });
  return flags;
}

std::array<Rate, commands::type_count> Limits::declared_rates() {
  std::array<Rate, commands::type_count> declared;
  std::ranges::transform(commands::traits_table, declared.begin(),
                         [](const commands::Traits& traits) { return Rate{traits.per_second, traits.per_second}; });
  return declared;
}

std::size_t Limits::readable_bytes() const {
  return static_cast<std::size_t>(message_bytes) + (flawed(Flaw::size_limit_off_by_one) ? 1 : 0);
}

std::optional<std::string> Limits::contradiction() const {
  for (const LimitFlag& flag : limit_flags()) {
    if (this->*flag.member < 1) return std::string(flag.name) + " must be at least 1";
  }
  if (std::ranges::any_of(rates, [](Rate rate) { return rate.per_second < 1 || rate.burst < 1; })) {
    return "--rate needs a rate and a burst of at least 1";
  }
  if (tick_hz > 1000) return "--tick-hz must be at most 1000";
  if (budget_bytes < message_bytes)
    return "--budget-bytes is below --message-bytes, so a full message could never pass";
  if (ring_bytes < Ring::largest_command_bytes) {
    return "--ring-bytes must hold the largest command, " + std::to_string(Ring::largest_command_bytes) + " bytes";
  }
  return std::nullopt;
}

}  // namespace target::ingress
