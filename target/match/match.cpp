#include "target/match/match.hpp"

#include <utility>

#include "target/flaws/flaws.hpp"

namespace target::match {

using commands::Refusal;

Match::Match(MatchId id, const Opened& opened, const ingress::Limits& limits, Exchange& exchange, bool recorded)
    : id_(id), shared_tick_(opened.tick), limits_(limits), exchange_(exchange), simulation_(opened.options) {
  if (recorded) simulation_.start_recording(limits.tick_hz);
}

void Match::admit(const Joined& joined) { attendees_.push_back({.joined = joined, .settlement = {joined.last_seq}}); }

void Match::dismiss(ConnectionId connection) {
  for (Attendee& attendee : attendees_) attendee.leaving |= attendee.joined.connection == connection;
}

void Match::tick() {
  inbox_.clear();
  ack_room_ = 0;
  for (Attendee& attendee : attendees_) {
    if (attendee.welcomed) drain(attendee);
  }
  if (flawed(Flaw::ack_log_fillable)) ack_room_ = 64;
  for (Attendee& attendee : attendees_) {
    for (const ingress::Ack ack : attendee.tally.acks) log_ack(attendee, ack);
  }
  apply_commands();
  change_attendees();
  simulation_.step();
  shared_tick_->store(simulation_.world().tick, std::memory_order_relaxed);
  for (Attendee& attendee : attendees_) {
    if (attendee.welcomed) send_frame(attendee);
  }
}

void Match::drain(Attendee& attendee) {
  ingress::Tally& tally = attendee.tally;
  Settlement& settlement = attendee.settlement;
  attendee.joined.channel->collect(tally);
  attendee.frame_due = tally.highest_seq > settlement.last_seq || tally.counts.stale > 0;
  settlement.last_seq = std::max(settlement.last_seq, tally.highest_seq);
  settlement.counts.refused += tally.counts.refused;
  settlement.counts.capped += tally.counts.capped;
  settlement.counts.dropped += tally.counts.dropped;
  settlement.counts.stale += tally.counts.stale;
  attendee.left_in_ring += tally.admitted;
  const std::size_t taken =
      flawed(Flaw::last_seq_runs_ahead) ? std::min<std::size_t>(attendee.left_in_ring, 4) : attendee.left_in_ring;
  attendee.left_in_ring -= taken;
  ack_room_ += taken + tally.acks.size();

  std::array<std::optional<std::size_t>, commands::type_count> newest;
  for (std::size_t count = 0; count < taken; ++count) {
    const auto [sequenced, claimed_seat] = attendee.joined.channel->ring.pop();
    const bool believed = flawed(Flaw::trusts_owner_id) && claimed_seat < simulation_.options().seats;
    const std::size_t type = sequenced.command.index();
    int owner = believed ? claimed_seat : attendee.joined.seat;
    if (flawed(Flaw::spectator_commands) && !commands::traits_table[type].open_to_spectators)
      owner = std::max(owner, 0);
    inbox_.push_back({&attendee, owner, false, sequenced});
    if (!commands::traits_table[type].coalesced) continue;
    if (const auto older = std::exchange(newest[type], inbox_.size() - 1)) {
      inbox_[flawed(Flaw::coalescing_keeps_oldest) ? inbox_.size() - 1 : *older].superseded = true;
    }
  }
}

void Match::apply_commands() {
  std::ranges::sort(inbox_, {}, [](const Stamped& each) {
    const std::int64_t rank =
        flawed(Flaw::arrival_order) ? static_cast<std::int64_t>(each.from->tally.last_arrival) : each.owner;
    return std::tuple(rank, each.sequenced.seq, each.from->joined.connection);
  });
  for (const Stamped& each : inbox_) {
    ingress::Counts& counts = each.from->settlement.counts;
    if (each.superseded) {
      ++counts.superseded;
      continue;
    }
    const Refusal refusal = simulation_.apply(each.from->joined.connection, each.owner, each.sequenced);
    ++(refusal == Refusal::none ? counts.applied : counts.refused);
    if (refusal == Refusal::none) continue;
    exchange_.refusals[static_cast<std::size_t>(refusal)].fetch_add(1, std::memory_order_relaxed);
    log_ack(*each.from, {each.sequenced.seq, refusal});
  }
}

// The log is shared by the match, and has room for every admitted command and each connection's capped refusals.
void Match::log_ack(Attendee& attendee, ingress::Ack ack) {
  if (ack_room_ == 0) return;
  --ack_room_;
  attendee.settlement.acks.push_back(ack);
}

void Match::change_attendees() {
  std::erase_if(attendees_, [&](const Attendee& attendee) {
    if (!attendee.welcomed || !attendee.leaving) return false;
    simulation_.leave(attendee.joined.connection);
    return true;
  });
  for (auto attendee = attendees_.begin(); attendee != attendees_.end(); ++attendee) {
    const Joined& joined = attendee->joined;
    // A seat's earlier connection may still have admitted commands, which must settle first.
    const auto same_seat = [&](const Attendee& other) { return other.joined.seat == joined.seat; };
    const bool must_wait = joined.seat != engine::nobody && std::any_of(attendees_.begin(), attendee, same_seat);
    if (attendee->welcomed || (must_wait && !flawed(Flaw::old_connection_stays))) continue;
    attendee->welcomed = attendee->frame_due = true;
    simulation_.join(joined.connection, joined.seat);
    const Welcome welcome{id_, joined.seat, simulation_.world().tick, limits_.tick_hz, joined.last_seq};
    exchange_.deliveries.post({joined.connection, spelling_of(joined.wire).welcome(welcome)});
  }
}

void Match::send_frame(Attendee& attendee) {
  const Viewer& viewer = simulation_.viewer(attendee.joined.connection);
  engine::Digest self;
  if (attendee.joined.seat != engine::nobody) {
    const engine::Player& player = simulation_.world().players[attendee.joined.seat];
    const engine::Point aim = player.aim.value_or(engine::Point{-1, -1});
    self.add(player.stock.ore, player.stock.crystal, aim.x, aim.y);
  }
  const bool self_changed = std::exchange(attendee.self_fingerprint, self.value()) != self.value();
  if (!attendee.frame_due && !self_changed && viewer.changed.empty() && viewer.gone.empty()) return;
  std::ranges::sort(attendee.settlement.acks, {}, &ingress::Ack::seq);
  exchange_.deliveries.post(
      {attendee.joined.connection,
       spelling_of(attendee.joined.wire).frame(simulation_.world(), viewer, attendee.settlement)});
  attendee.settlement.acks.clear();
}

}  // namespace target::match
