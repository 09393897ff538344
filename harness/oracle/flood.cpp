#include "harness/oracle/flood.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace foulplay {
namespace {

constexpr std::size_t max_record = 50'000;
// Alignments are tried at this many places in a window, each standing for the span up to the next.
constexpr int phases = 40;

}  // namespace

FloodOracle::FloodOracle(const RuleInfo& rule, const OracleContext& context, Flood flood)
    : Oracle(rule, context),
      abuse_(context.profile.promises.abuse.value_or(Promises::Abuse{})),
      for_pings_(flood == Flood::pings) {}

void FloodOracle::on_settled(const Order& order) {
  Record& record = seats_[order.seat()];
  const bool passed =
      order.outcome == Outcome::accepted || order.outcome == Outcome::superseded ||
      (order.outcome == Outcome::refused && order.call().foul < Foul::stale && !profile().reply.throttled.empty());
  const bool offends = order.may_offend() && !passed;
  const bool ping = order.kind == Order::Kind::ping || order.kind == Order::Kind::ping_frame;
  // Beside a shared rate, a command's own may be a rule of the game, which refuses and never cuts off.
  const int limit = order.charge.limits.back() != none ? order.charge.limits.back() : order.charge.limits.front();
  record.sent.push_back(
      {order.sent_at, order.settled_at, limit, offends, ping, !order.lost && order.call().foul != Foul::stale});
  record.ping_lead += record.sent.back().ping_lead();
  ++record.since_close;
  if (offends && !order.message->chore) {
    record.last_offence = order.message;
    record.flooded_limit = limit;
    ++record.new_offences;
  }
  const Time horizon = order.sent_at - (abuse_.windows + 4) * abuse_.window;
  for (; record.sent.size() > max_record || record.sent.front().latest < horizon; record.sent.pop_front())
    record.ping_lead -= record.sent.front().ping_lead();
}

bool FloodOracle::is_ours(const Record& record) const {
  return record.last_offence && (record.ping_lead > 0) == for_pings_;
}

// Is there any place for the windows at which each could have held more than the threshold?
bool FloodOracle::may_have_crossed(const Record& record, Time closed_at) const {
  if (record.sent.size() == max_record) return true;
  std::vector<Time> earliest;
  std::vector<Time> latest;
  for (const Sent& sent : record.sent) {
    if (!sent.may_offend) continue;
    earliest.push_back(sent.earliest);
    latest.push_back(sent.latest);
  }
  std::ranges::sort(earliest);
  std::ranges::sort(latest);
  const auto offences = [&](Time from, Time to) {
    return (std::ranges::upper_bound(earliest, to) - earliest.begin()) -
           (std::ranges::lower_bound(latest, from) - latest.begin());
  };
  const Time step = std::max<Time>(abuse_.window / phases, 1);
  for (Time last = record.sent.front().earliest - abuse_.window; last <= closed_at; last += step) {
    const Time first = last - (abuse_.windows - 1) * abuse_.window;
    bool crossed = offences(first, last + abuse_.window + step) > abuse_.refusals * abuse_.windows;
    for (Time start = first; crossed && start <= last; start += abuse_.window)
      crossed = offences(start, start + abuse_.window + step) > abuse_.refusals;
    if (crossed) return true;
  }
  return false;
}

// Wherever the windows begin, did enough adjacent ones hold more messages than the allowance and the threshold
// together?
bool FloodOracle::must_have_crossed(const Record& record) const {
  if (record.flooded_limit == none) return false;
  const Limit limit = profile().limits[record.flooded_limit];
  const double tolerated =
      limit.burst + limit.per_second * to_seconds(abuse_.window) + static_cast<double>(abuse_.refusals);
  const Time step = (abuse_.window + phases - 1) / phases;
  for (int phase = 0; phase < phases; ++phase) {
    int adjacent = 0;
    for (Time start = record.sent.front().earliest - abuse_.window + phase * step; adjacent < abuse_.windows;
         start += abuse_.window) {
      if (start > record.sent.back().latest) return false;
      const auto inside = std::ranges::count_if(record.sent, [&](const Sent& sent) {
        return sent.read && sent.limit == record.flooded_limit && sent.earliest >= start + step &&
               sent.latest < start + abuse_.window;
      });
      adjacent = static_cast<double>(inside) > tolerated ? adjacent + 1 : 0;
    }
  }
  return true;
}

std::string FloodOracle::threshold() const {
  const std::string span =
      abuse_.windows == 1 ? "within" : fmt::format("in each of {} adjacent windows of", abuse_.windows);
  return fmt::format("more than {} over the rate {} {} s", abuse_.refusals, span, to_seconds(abuse_.window));
}

void FloodOracle::on_closure(const Closure& closure) {
  Record& record = seats_[closure.seat];
  const bool promised = std::ranges::count(abuse_.close, closure.ending) > 0;
  if (closure.ending != ignored && !closure.faulty && !closure.excused && !closure.idle && closure.offended &&
      is_ours(record)) {
    const std::string seen = describe_endings({closure.ending});
    if (closure.at > record.crossed_until && may_have_crossed(record, closure.at))
      record.crossed_until = closure.at + abuse_.window;
    if (closure.at > record.crossed_until) {
      violated({record.last_offence.get(), none, "closed early", "no close short of " + threshold(), seen});
    } else if (promised) {
      tested().slots.insert("cut off");
    } else {
      violated({record.last_offence.get(), none, "wrong close", describe_endings(abuse_.close) + " for a flood", seen});
    }
  }
  if (closure.ending == ignored) return;
  const auto newest = static_cast<std::ptrdiff_t>(std::min(std::exchange(record.since_close, 0), record.sent.size()));
  std::for_each_n(record.sent.rbegin(), newest, [](Sent& sent) { sent.read = false; });
  record.new_offences = 0;
}

void FloodOracle::on_round(const Round& /*round*/) {
  for (auto& [seat, record] : seats_) {
    if (record.new_offences <= abuse_.refusals * abuse_.windows || !is_ours(record)) continue;
    record.new_offences = 0;
    if (must_have_crossed(record)) {
      violated({record.last_offence.get(), none, "never closed",
                describe_endings(abuse_.close) + " after " + threshold(), "the connection is still served"});
    }
  }
}

}  // namespace foulplay
