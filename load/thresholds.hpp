#pragma once

#include "harness/model/result.hpp"
#include "load/tally.hpp"

namespace foulplay {

// A demand on the honest bots' figures, such as "p99<100ms" or "errors<=1%".
class Threshold {
 public:
  // Throws UsageError.
  explicit Threshold(std::string text);

  ThresholdResult judge(const Tally& tally, double seconds) const;
  // Whether it would have been met, had the generator sent on time.
  bool missed_by_lag(const Tally& tally, double seconds) const;

 private:
  double measure(const Tally& tally, double seconds) const;
  bool was_measured(const Tally& tally) const;
  bool admits(double value) const;

  std::string text_;
  std::string metric_;
  std::optional<double> percentile_;
  Latencies Experience::* felt_ = nullptr;  // Otherwise a percentile is of the time to a reply.
  std::string comparison_;
  double limit_ = 0;
  bool share_ = false;
};

// Commands that were never answered, refused for rate or room, or never sent; closes; and failed joins.
std::int64_t errors_of(const CohortTally& cohort);
// For each seated bot.
double bytes_down_a_second(const Experience& experience);
// With the time that each unanswered command was waited for, so that a stall cannot hide.
Latencies honest_latency(const Tally& tally);

}  // namespace foulplay
