#pragma once

#include <boost/histogram/axis/regular.hpp>
#include <boost/histogram/make_histogram.hpp>

#include "harness/model/time.hpp"

namespace foulplay {

// Latencies from a microsecond to ten minutes, in bins 1% wide.
class Latencies {
 public:
  void add(Time latency) {
    histogram_(std::clamp(static_cast<double>(latency), 1.0, longest - 1));
    ++count_;
    max_ = std::max(max_, latency);
  }

  std::int64_t count() const { return count_; }
  double max_ms() const { return static_cast<double>(max_) / 1000; }

  double percentile_ms(double percent) const {
    double left = percent / 100 * static_cast<double>(count_);
    for (int bin = 0; bin < bins; ++bin) {
      left -= histogram_.at(bin);
      if (left <= 0) return std::min(histogram_.axis().bin(bin).center() / 1000, max_ms());
    }
    return max_ms();
  }

 private:
  using Axis = boost::histogram::axis::regular<double, boost::histogram::axis::transform::log>;
  static constexpr int bins = 2048;
  static constexpr double longest = 6e8;

  decltype(boost::histogram::make_histogram(Axis(bins, 1, longest))) histogram_ =
      boost::histogram::make_histogram(Axis(bins, 1, longest));
  std::int64_t count_ = 0;
  Time max_ = 0;
};

}  // namespace foulplay
