#pragma once

#include <bitset>
#include <span>

#include "harness/model/profile.hpp"

namespace foulplay {

enum class Rule : std::uint8_t {
  seat_ownership,
  seat_identity,
  economy_affordable,
  input_range,
  close_framing,
  close_binary,
  close_malformed,
  message_atomic,
  close_size,
  close_abuse,
  flood_ping,
  ack_answered,
  ack_cap,
  ack_fairness,
  seat_auth,
  seat_takeover,
  seat_role,
  seat_turn,
  seat_friendly_fire,
  view_hidden,
  view_existence,
  input_type,
  input_relay,
  economy_ledger,
  economy_race,
  refusal_inert,
  refusal_reason,
  command_effect,
  state_unexplained,
  seq_replay,
  rate_limit,
  order_selection,
  order_tick,
  order_coalesce,
  flow_slow_reader,
  close_spurious,
  core_deterministic,
  server_alive,
  // Those of a bare URL, which need no match and so have no oracle.
  ws_handshake,
  ws_close,
  ws_ping,
};
inline constexpr std::size_t oracle_count = index_of(Rule::server_alive) + 1;
inline constexpr std::size_t rule_count = index_of(Rule::ws_ping) + 1;
using RuleSet = std::bitset<rule_count>;

inline constexpr RuleSet match_rules{(1ULL << oracle_count) - 1};

enum class Mode : std::uint8_t { live, in_process };

struct RuleInfo {
  Rule rule;
  std::string_view id;
  std::string_view severity;
  int cwe;
  std::string_view holds_when;
  std::string_view remedy;
};

std::span<const RuleInfo> all_rules();
const RuleInfo& info(Rule rule);
std::optional<Rule> rule_named(std::string_view id);

// Why the profile or the mode cannot say whether the rule holds; empty when it can.
std::string_view why_not_applicable(Rule rule, const Profile& profile, Mode mode);

}  // namespace foulplay
