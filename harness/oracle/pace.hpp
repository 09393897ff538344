#pragma once

#include <deque>
#include <ranges>

#include "harness/model/profile.hpp"

namespace foulplay {

// What one seat has been allowed lately, against a token bucket. Each use took place at some time in its span.
class Pace {
 public:
  struct Excess {
    double amount = 0;
    double seconds = 0;
  };

  // Returns the run of uses that no timing fits into the limit, if this one ends such a run.
  std::optional<Excess> add(double amount, Time earliest, Time latest, Limit limit) {
    constexpr std::size_t remembered = 256;
    if (uses_.size() == remembered) uses_.pop_front();
    uses_.push_back({amount, earliest, latest});
    Use run{0, earliest, latest};
    for (const Use& use : uses_ | std::views::reverse) {
      run = {run.amount + use.amount, std::min(run.earliest, use.earliest), std::max(run.latest, use.latest)};
      const double seconds = to_seconds(run.latest - run.earliest + clock_grain);
      if (run.amount > limit.burst + limit.per_second * seconds) return Excess{run.amount, seconds};
    }
    return std::nullopt;
  }

  // Whether one more use would have been too many.
  bool would_exceed(Time earliest, Time latest, Limit limit) const {
    return Pace(*this).add(1, earliest, latest, limit).has_value();
  }

 private:
  struct Use {
    double amount = 0;
    Time earliest = 0;
    Time latest = 0;
  };
  std::deque<Use> uses_;
};

}  // namespace foulplay
