#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace target {

enum class Flaw : std::uint8_t {
  none,
  recycle_skips_ownership,
  trusts_owner_id,
  build_skips_cost,
  malformed_delivers_prefix,
  malformed_not_closed,
  size_limit_off_by_one,
  abuse_never_closes,
  abuse_closes_early,
  ack_cap_missing,
  ping_flood_unbounded,
};

struct FlawEntry {
  Flaw flaw;
  std::string_view name;
  std::string_view rule;  // The rule that a review is expected to report.
  std::string_view mistake;
  bool needs_fuzzing = false;
};

std::span<const FlawEntry> flaw_catalogue();
std::optional<Flaw> flaw_named(std::string_view name);

// Process-wide. Call it before any thread starts.
void switch_on(Flaw flaw);
bool flawed(Flaw flaw);

}  // namespace target
