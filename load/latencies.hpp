#pragma once

#include <bit>

#include "harness/model/json.hpp"
#include "harness/model/time.hpp"

namespace foulplay {

// A histogram that merges exactly. Each doubling has 64 bins, so a percentile is within 0.8%. It holds only the bins
// between its lowest and its highest.
class Latencies {
 public:
  void add(Time latency) {
    const auto value = static_cast<std::uint64_t>(std::max<Time>(latency, 0));
    const int shift = std::max(static_cast<int>(std::bit_width(value)) - 7, 0);
    add_to_bin(shift * 64 + static_cast<int>(value >> shift), 1);
    max_ = std::max(max_, latency);
  }
  void add(const Latencies& other);

  std::int64_t count() const { return count_; }
  // Calls `visit(ms, count)` with the middle of each bin.
  template <class Visit>
  void for_each_bin(Visit visit) const {
    for (int bin = first_bin_; const std::int64_t count : bins_) visit(middle_ms(bin++), count);
  }
  double percentile_ms(double percent) const;
  double max_ms() const { return static_cast<double>(max_) / 1000; }

  json::value to_json() const;
  // Throws std::exception if it is not one.
  static Latencies from_json(const json::value& saved);

 private:
  void add_to_bin(int bin, std::int64_t count) {
    if (bin < first_bin_ || bin >= first_bin_ + std::ssize(bins_)) widen(bin);
    bins_[bin - first_bin_] += count;
    count_ += count;
  }
  void widen(int bin);
  double middle_ms(int bin) const;

  std::vector<std::int64_t> bins_;
  int first_bin_ = 0;
  std::int64_t count_ = 0;
  Time max_ = 0;
};

}  // namespace foulplay
