#include "harness/session/allowance.hpp"

#include <algorithm>

namespace foulplay {

Allowance::Allowance(const Profile& profile) : byte_limit_(profile.promises.byte_limit) {
  for (const Limit& limit : profile.limits)
    buckets_.push_back({limit.safe(), limit.safe().burst, static_cast<Time>(limit.window_seconds() * 1e6)});
}

double Allowance::Bucket::level_at(Time now) const {
  return std::min(limit.burst, level + limit.per_second * to_seconds(std::max<Time>(0, now - charged_at)));
}

template <class Visit>
void Allowance::for_each_charge(const Order& order, Visit visit) const {
  for (const int limit : order.charge.limits) {
    if (limit != none) visit(limit, 1.0);
  }
  if (byte_limit_ != none && order.charge.bytes > 0) visit(byte_limit_, static_cast<double>(order.charge.bytes));
}

Time Allowance::ready_at(std::span<const Order> orders, Time now) const {
  std::map<int, double> needed;
  for (const Order& order : orders) for_each_charge(order, [&](int limit, double cost) { needed[limit] += cost; });
  Time ready = now;
  for (const auto& [limit, cost] : needed) {
    const Bucket& bucket = buckets_[limit];
    const double wanted = cost + bucket.outstanding;
    if (wanted > bucket.limit.burst) return never;
    if (wanted <= bucket.level) continue;
    ready = std::max(ready, bucket.charged_at + clock_grain + 1 +
                                static_cast<Time>((wanted - bucket.level) / bucket.limit.per_second * 1e6));
  }
  return ready;
}

void Allowance::on_sent(std::span<Order> orders, Time now) {
  bool message_fits = true;
  for (Order& order : orders) {
    order.charge.within_rate = true;
    for_each_charge(order, [&](int limit, double cost) {
      Bucket& bucket = buckets_[limit];
      bucket.outstanding += cost;
      (limit == byte_limit_ ? message_fits : order.charge.within_rate) &=
          bucket.outstanding <= bucket.level_at(now - clock_grain);
    });
    order.charge.within_rate &= message_fits;
  }
}

void Allowance::on_settled(const Order& order) {
  for_each_charge(order, [&](int limit, double cost) {
    Bucket& bucket = buckets_[limit];
    bucket.level = std::max(0.0, bucket.level_at(order.settled_at) - cost);
    bucket.charged_at = std::max(bucket.charged_at, order.settled_at);
    // A window may count what it refuses, and stays full until it ends.
    if (bucket.limit.windowed > 0 && !order.charge.within_rate) bucket.charged_at = order.settled_at + bucket.window;
    bucket.outstanding -= cost;
  });
}

}  // namespace foulplay
