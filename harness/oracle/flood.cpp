#include "harness/oracle/flood.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace foulplay {
namespace {

constexpr std::size_t max_history = 50'000;
// Alignments are tried at this many places in a window, each standing for the span up to the next.
constexpr int phases = 40;

}  // namespace

FloodOracle::FloodOracle(Rule rule, const Court& court)
    : Oracle(rule, court),
      abuse_(court.profile.promises.abuse.value_or(Promises::Abuse{})),
      for_pings_(rule == Rule::flood_ping) {}

void FloodOracle::on_settled(const Order& order) {
  History& history = seats_[order.seat()];
  const bool passed =
      order.outcome == Outcome::accepted || order.outcome == Outcome::superseded ||
      (order.outcome == Outcome::refused && order.foul < Foul::stale && !profile().reply.throttled.empty());
  const bool offends = order.may_offend() && !passed;
  const bool ping = order.kind == Order::Kind::ping || order.kind == Order::Kind::ping_frame;
  history.sent.push_back(
      {order.sent_at, order.settled_at, order.limits.front(), offends, ping, !order.lost && order.foul != Foul::stale});
  history.ping_lead += history.sent.back().ping_lead();
  ++history.since_close;
  if (offends && !order.message->chore) {
    history.last_offence = order.message;
    history.flooded_limit = order.limits.front();
    ++history.new_offences;
  }
  const Time horizon = order.sent_at - (abuse_.windows + 4) * abuse_.window;
  for (; history.sent.size() > max_history || history.sent.front().latest < horizon; history.sent.pop_front())
    history.ping_lead -= history.sent.front().ping_lead();
}

bool FloodOracle::is_ours(const History& history) const {
  return history.last_offence && (history.ping_lead > 0) == for_pings_;
}

// Is there any place for the windows at which each could have held more than the threshold?
bool FloodOracle::may_have_crossed(const History& history, Time closed_at) const {
  if (history.sent.size() == max_history) return true;
  std::vector<Time> earliest;
  std::vector<Time> latest;
  for (const Sent& sent : history.sent) {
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
  for (Time last = history.sent.front().earliest - abuse_.window; last <= closed_at; last += step) {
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
bool FloodOracle::must_have_crossed(const History& history) const {
  if (history.flooded_limit == none) return false;
  const Limit limit = profile().limits[history.flooded_limit];
  const double tolerated =
      limit.burst + limit.per_second * to_seconds(abuse_.window) + static_cast<double>(abuse_.refusals);
  const Time step = (abuse_.window + phases - 1) / phases;
  for (int phase = 0; phase < phases; ++phase) {
    int adjacent = 0;
    for (Time start = history.sent.front().earliest - abuse_.window + phase * step; adjacent < abuse_.windows;
         start += abuse_.window) {
      if (start > history.sent.back().latest) return false;
      const auto inside = std::ranges::count_if(history.sent, [&](const Sent& sent) {
        return sent.read && sent.limit == history.flooded_limit && sent.earliest >= start + step &&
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
  History& history = seats_[closure.seat];
  const bool promised = std::ranges::count(abuse_.close, closure.ending) > 0;
  if (closure.ending != ignored && !closure.faulty && !closure.excused && closure.offended && is_ours(history)) {
    const std::string seen = describe_endings({closure.ending});
    if (closure.at > history.crossed_until && may_have_crossed(history, closure.at))
      history.crossed_until = closure.at + abuse_.window;
    if (closure.at > history.crossed_until) {
      violated({history.last_offence.get(), none, "closed early", "no close short of " + threshold(), seen});
    } else if (promised) {
      tested().slots.insert("cut off");
    } else {
      violated(
          {history.last_offence.get(), none, "wrong close", describe_endings(abuse_.close) + " for a flood", seen});
    }
  }
  if (closure.ending == ignored) return;
  const auto newest = static_cast<std::ptrdiff_t>(std::min(std::exchange(history.since_close, 0), history.sent.size()));
  std::for_each_n(history.sent.rbegin(), newest, [](Sent& sent) { sent.read = false; });
  history.new_offences = 0;
}

void FloodOracle::on_round(const Round& /*round*/) {
  for (auto& [seat, history] : seats_) {
    if (history.new_offences <= abuse_.refusals * abuse_.windows || !is_ours(history)) continue;
    history.new_offences = 0;
    if (must_have_crossed(history)) {
      violated({history.last_offence.get(), none, "never closed",
                describe_endings(abuse_.close) + " after " + threshold(), "the connection is still served"});
    }
  }
}

FOULPLAY_ORACLE(close_abuse, FloodOracle)
FOULPLAY_ORACLE(flood_ping, FloodOracle)

}  // namespace foulplay
