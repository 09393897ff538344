#pragma once

#include <algorithm>

#include "harness/model/time.hpp"

namespace foulplay {

// Lets one case at a time reach the server, so that a death can be pinned on one input. A case holds it until it is
// answered, but only on the credit that quick answers have saved up: on a slow server, cases are just spaced out.
class Turnstile {
 public:
  // When to look again. No later than `now`, if it is free for this play.
  Time next_look(const void* play, Time now) const {
    return holder_ == play ? now : std::min(free_at_, now + glance * (1 + waiters));
  }

  void take(const void* play, Time now) {
    release(holder_, now);
    credit_ = std::min(credit_ + allowance, most_credit);
    holder_ = play;
    taken_at_ = now;
    free_at_ = now + credit_;
  }

  void release(const void* play, Time now) {
    if (holder_ != play || holder_ == nullptr) return;
    credit_ -= std::min(now, free_at_) - taken_at_;
    holder_ = nullptr;
    free_at_ = 0;
  }

  int waiters = 0;

 private:
  static constexpr Time glance = 250;
  static constexpr Time allowance = from_ms(3);
  static constexpr Time most_credit = from_ms(250);

  const void* holder_ = nullptr;
  Time taken_at_ = 0;
  Time free_at_ = 0;
  Time credit_ = most_credit;
};

}  // namespace foulplay
