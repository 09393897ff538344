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
  ownership_of_leader_only,
  duel_confuses_owners,
  token_prefix_accepted,
  old_connection_stays,
  spectator_commands,
  friendly_fire,
  hidden_target_resolves,
  orders_leak,
  hidden_id_answers_differently,
  negative_quantity,
  strings_read_as_numbers,
  formation_leaves_the_map,
  price_overflow,
  cost_checked_on_arrival,
  double_refund,
  refund_survives_cancel,
  research_refund_accumulates,
  spread_lost_in_netting,
  refused_but_applied,
  upper_bounds_exclusive,
  rally_swaps_axes,
  aim_shared_between_seats,
  newest_seq_applies_again,
  reconnect_forgets_seq,
  reconnect_refills_rates,
  budget_not_charged,
  sorted_selection,
  arrival_order,
  coalescing_keeps_oldest,
  last_seq_runs_ahead,
  ring_drop_uncounted,
  ack_log_fillable,
  slow_reader_unbounded,
  hello_timer_keeps_running,
  binary_read_as_text,
  framing_faults_dropped,
  cancel_index_unchecked,
  dead_target_use_after_free,
  hull_overrun,
  ids_shared_between_matches,
  count_overruns_message,
  trailing_bytes_ignored,
  unknown_opcode_skipped,
  cut_batch_delivers_prefix,
};

// The wires on which a flaw shows.
enum class Wires : std::uint8_t { both, json, binary };

struct FlawEntry {
  Flaw flaw;
  std::string_view name;
  std::string_view rule;  // The rule that a review is expected to report.
  std::string_view mistake;
  bool needs_fuzzing = false;
  Wires wires = Wires::both;
};

std::span<const FlawEntry> flaw_catalogue();
std::optional<Flaw> flaw_named(std::string_view name);

// Process-wide. Call it before any thread starts.
void switch_on(Flaw flaw);
bool flawed(Flaw flaw);

}  // namespace target
