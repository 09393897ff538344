#include "target/flaws/flaws.hpp"

#include <array>

namespace target {
namespace {

using enum Flaw;

constexpr auto catalogue = std::to_array<FlawEntry>({
    {recycle_skips_ownership, "recycle-skips-ownership", "seat.ownership", "recycle takes any entity in view"},
    {trusts_owner_id, "trusts-owner-id", "seat.identity", "ownerId decides who acts"},
    {build_skips_cost, "build-skips-cost", "economy.affordable", "build charges without checking the balance"},
    {malformed_delivers_prefix, "malformed-delivers-prefix", "message.atomic", "commands before a fault apply"},
    {malformed_not_closed, "malformed-not-closed", "close.malformed", "a malformed message is ignored"},
    {size_limit_off_by_one, "size-limit-off-by-one", "close.size", "one byte too many is allowed"},
    {abuse_never_closes, "abuse-never-closes", "close.abuse", "refusals are not counted"},
    {abuse_closes_early, "abuse-closes-early", "close.abuse", "one hot window is enough"},
    {ack_cap_missing, "ack-cap-missing", "ack.cap", "every network-side refusal gets an ack"},
    {ping_flood_unbounded, "ping-flood-unbounded", "flood.ping", "pings are free"},
    {ownership_of_leader_only, "ownership-of-leader-only", "seat.ownership", "only ids[0] is checked"},
    {duel_confuses_owners, "duel-confuses-owners", "seat.ownership",
     "two units that attack each other obey either owner", true},
    {token_prefix_accepted, "token-prefix-accepted", "seat.auth", "tokens are compared over the client's length"},
    {old_connection_stays, "old-connection-stays", "seat.takeover", "a reconnect leaves the older connection open"},
    {spectator_commands, "spectator-commands", "seat.role", "a spectator's commands act for the first seat"},
    {friendly_fire, "friendly-fire", "seat.friendly-fire", "attack takes one's own entity"},
    {hidden_target_resolves, "hidden-target-resolves", "view.hidden", "attack looks its target up by liveness alone"},
    {orders_leak, "orders-leak", "view.hidden", "frames carry everyone's private fields"},
    {hidden_id_answers_differently, "hidden-id-answers-differently", "view.existence", "a hidden id gets NOT_OWNER"},
    {negative_quantity, "negative-quantity", "input.range", "marketBuy checks only the upper bound"},
    {strings_read_as_numbers, "strings-read-as-numbers", "input.type", "a string of digits passes for a number", false,
     Wires::json},
    {formation_leaves_the_map, "formation-leaves-the-map", "input.relay", "formation places are not clamped"},
    {price_overflow, "price-overflow", "economy.affordable", "a price is multiplied in 32 bits"},
    {cost_checked_on_arrival, "cost-checked-on-arrival", "economy.race",
     "the balance is read before the tick's other purchases"},
    {double_refund, "double-refund", "economy.ledger", "cancelProduction refunds twice"},
    {refund_survives_cancel, "refund-survives-cancel", "economy.ledger",
     "recycle, cancel and recycle again pays for both"},
    {research_refund_accumulates, "research-refund-accumulates", "economy.ledger",
     "each cancelResearch also refunds the earlier ones"},
    {spread_lost_in_netting, "spread-lost-in-netting", "economy.ledger",
     "after a purchase and a sale in one tick, sales fetch the buying price", true},
    {refused_but_applied, "refused-but-applied", "refusal.inert", "tribute is credited even when it cannot be paid"},
    {upper_bounds_exclusive, "upper-bounds-exclusive", "refusal.reason", "the highest legal number is refused"},
    {rally_swaps_axes, "rally-swaps-axes", "command.effect", "setRally mixes up x and y"},
    {aim_shared_between_seats, "aim-shared-between-seats", "state.unexplained", "one aim serves the whole match"},
    {newest_seq_applies_again, "newest-seq-applies-again", "seq.replay", "the stale check is off by one"},
    {reconnect_forgets_seq, "reconnect-forgets-seq", "seq.replay", "the highest seq belongs to the connection"},
    {reconnect_refills_rates, "reconnect-refills-rates", "rate.limit", "the buckets belong to the connection"},
    {budget_not_charged, "budget-not-charged", "rate.limit", "commands are not charged to the byte budget"},
    {sorted_selection, "sorted-selection", "order.selection", "ids are sorted to drop repeats"},
    {arrival_order, "arrival-order", "order.tick", "commands apply as they arrived"},
    {coalescing_keeps_oldest, "coalescing-keeps-oldest", "order.coalesce",
     "the first coalesced command of a tick wins"},
    {last_seq_runs_ahead, "last-seq-runs-ahead", "ack.answered", "lastSeq passes commands that are still in the ring"},
    {ring_drop_uncounted, "ring-drop-uncounted", "ack.answered", "a full ring drops without counting"},
    {ack_log_fillable, "ack-log-fillable", "ack.fairness", "the ack log has a fixed size and no cap for each client"},
    {slow_reader_unbounded, "slow-reader-unbounded", "flow.slow-reader", "output queues without limit"},
    {hello_timer_keeps_running, "hello-timer-keeps-running", "close.spurious",
     "the hello timeout also closes seated clients"},
    {binary_read_as_text, "binary-read-as-text", "close.binary", "the message's type is ignored"},
    {framing_faults_dropped, "framing-faults-dropped", "close.framing",
     "a framing fault drops the socket with no close frame"},
    {cancel_index_unchecked, "cancel-index-unchecked", "server.alive", "cancelProduction trusts its index"},
    {dead_target_use_after_free, "dead-target-use-after-free", "server.alive",
     "an attack order keeps a pointer to its target", true},
    {hull_overrun, "hull-overrun", "server.alive", "the region's hull has room for five corners", true},
    {ids_shared_between_matches, "ids-shared-between-matches", "core.deterministic",
     "one id counter serves every match", true},
    {count_overruns_message, "count-overruns-message", "close.malformed", "a list is read on past the message's end",
     false, Wires::binary},
    {trailing_bytes_ignored, "trailing-bytes-ignored", "close.malformed", "anything may follow a message", false,
     Wires::binary},
    {unknown_opcode_skipped, "unknown-opcode-skipped", "close.malformed", "an unknown opcode just ends the batch",
     false, Wires::binary},
    {cut_batch_delivers_prefix, "cut-batch-delivers-prefix", "message.atomic",
     "a batch that ends too soon delivers its whole commands", false, Wires::binary},
});

Flaw active = none;

}  // namespace

std::span<const FlawEntry> flaw_catalogue() { return catalogue; }

std::optional<Flaw> flaw_named(std::string_view name) {
  for (const FlawEntry& entry : catalogue) {
    if (entry.name == name) return entry.flaw;
  }
  return std::nullopt;
}

void switch_on(Flaw flaw) { active = flaw; }

bool flawed(Flaw flaw) { return flaw == active; }

}  // namespace target
