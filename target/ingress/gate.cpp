#include "target/ingress/gate.hpp"

namespace target::ingress {

using commands::Refusal;

Gate::Gate(const Limits& limits, commands::Role role, RefusalCounters& counters, Micros now)
    : limits_(&limits), role_(role), counters_(&counters), abuse_(limits, now) {
  fill_buckets(now);
}

void Gate::fill_buckets(Micros now) {
  budget_ = {{limits_->budget_bytes, limits_->budget_bytes}, now};
  pings_ = {{limits_->ping_rate, limits_->ping_burst}, now};
  std::ranges::transform(limits_->rates, rates_.begin(), [&](Rate rate) { return TokenBucket(rate, now); });
}

void Gate::on_reconnect(Micros now) {
  if (flawed(Flaw::reconnect_refills_rates)) fill_buckets(now);
  if (flawed(Flaw::reconnect_forgets_seq)) highest_seq_ = 0;
}

Refusal Gate::screen(const commands::Command& command, Micros now) {
  const bool permitted = role_ == commands::Role::player || commands::traits_table[command.index()].open_to_spectators;
  if (!permitted && !flawed(Flaw::spectator_commands)) return Refusal::forbidden;
  if (!rates_[command.index()].take(1, now)) return Refusal::rate_limited;
  return commands::precheck(command);
}

void Gate::record(Tally& tally, Ack ack) {
  (*counters_)[static_cast<std::size_t>(ack.refusal)].fetch_add(1, std::memory_order_relaxed);
  const bool acknowledged =
      std::ssize(tally.acks) < limits_->ack_cap || flawed(Flaw::ack_cap_missing) || flawed(Flaw::ack_log_fillable);
  if (acknowledged) tally.acks.push_back(ack);
  if (ack.refusal == Refusal::overloaded) {
    if (!flawed(Flaw::ring_drop_uncounted)) ++tally.counts.dropped;
  } else {
    ++(acknowledged ? tally.counts.refused : tally.counts.capped);
  }
}

Conduct Gate::admit(const Message& message, std::size_t bytes, Channel& channel, Micros now) {
  const bool within_budget = flawed(Flaw::budget_not_charged) || budget_.take(static_cast<std::int64_t>(bytes), now);
  const std::scoped_lock lock(channel.mutex);
  Tally& tally = channel.tally;
  tally.last_arrival = message.arrival;
  for (const commands::Sequenced& item : message.commands) {
    bool offence = true;
    if (item.seq <= highest_seq_ - (flawed(Flaw::newest_seq_applies_again) ? 1 : 0)) {
      ++tally.counts.stale;
    } else {
      tally.highest_seq = highest_seq_ = item.seq;
      Refusal refusal = within_budget ? screen(item.command, now) : Refusal::rate_limited;
      if (refusal == Refusal::none && !channel.ring.push(item, message.claimed_seat)) refusal = Refusal::overloaded;
      if (refusal == Refusal::none) {
        ++tally.admitted;
      } else {
        record(tally, {item.seq, refusal});
      }
      offence = refusal == Refusal::rate_limited || refusal == Refusal::forbidden;
    }
    if (offence && !flawed(Flaw::abuse_never_closes) && abuse_.offend(now)) return Conduct::abusive;
  }
  return Conduct::fair;
}

Conduct Gate::ping(std::size_t bytes, Micros now) {
  if (flawed(Flaw::ping_flood_unbounded)) return Conduct::fair;
  if (pings_.holds(1, now) && budget_.take(static_cast<std::int64_t>(bytes), now)) {
    pings_.take(1, now);
    return Conduct::fair;
  }
  return abuse_.offend(now) ? Conduct::abusive : Conduct::over_allowance;
}

}  // namespace target::ingress
