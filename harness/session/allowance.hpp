#pragma once

#include "harness/model/history.hpp"

namespace foulplay {

// The least that a seat can have left in each of the server's buckets. An order counts as charged at the latest
// moment that the server can have read it, which is the timing that leaves the fewest tokens.
class Allowance {
 public:
  explicit Allowance(const Profile& profile);

  // When all of these will be within the rates; `never` until more of the outstanding ones settle.
  Time ready_at(std::span<const Order> orders, Time now) const;

  // Sets `within_rate`.
  void on_sent(std::span<Order> orders, Time now);
  void on_settled(const Order& order);

 private:
  struct Bucket {
    Limit limit;
    double level = 0;
    Time window = 0;
    Time charged_at = 0;
    double outstanding = 0;

    double level_at(Time now) const;
  };

  template <class Visit>
  void for_each_charge(const Order& order, Visit visit) const;

  int byte_limit_;
  std::vector<Bucket> buckets_;
};

}  // namespace foulplay
