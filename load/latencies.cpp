#include "load/latencies.hpp"

#include <cmath>

namespace foulplay {

void Latencies::widen(int bin) {
  if (bins_.empty()) first_bin_ = bin;
  if (bin < first_bin_) bins_.insert(bins_.begin(), std::exchange(first_bin_, bin) - bin, 0);
  bins_.resize(std::max<std::size_t>(bins_.size(), bin - first_bin_ + 1));
}

void Latencies::add(const Latencies& other) {
  for (int bin = other.first_bin_; const std::int64_t count : other.bins_) add_to_bin(bin++, count);
  max_ = std::max(max_, other.max_);
}

double Latencies::middle_ms(int bin) const {
  const int shift = std::max(bin / 64 - 1, 0);
  return std::min((std::ldexp(bin - shift * 64 + 0.5, shift) - 0.5) / 1000, max_ms());
}

double Latencies::percentile_ms(double percent) const {
  double left = std::max(percent / 100 * static_cast<double>(count_), 1.0);
  for (int bin = first_bin_; percent < 100 && bin < first_bin_ + std::ssize(bins_); ++bin) {
    left -= static_cast<double>(bins_[bin - first_bin_]);
    if (left <= 0) return middle_ms(bin);
  }
  return max_ms();
}

json::value Latencies::to_json() const {
  return {{"max_us", max_}, {"first_bin", first_bin_}, {"bins", json::array(bins_.begin(), bins_.end())}};
}

Latencies Latencies::from_json(const json::value& saved) {
  Latencies latencies;
  latencies.max_ = saved.at("max_us").to_number<Time>();
  const json::array& bins = saved.at("bins").as_array();
  int bin = saved.at("first_bin").to_number<std::uint16_t>();
  if (bin + bins.size() > std::size_t{64} * 64) throw std::invalid_argument("a histogram has too many bins");
  for (const json::value& count : bins)
    latencies.add_to_bin(bin++, count.to_number<std::int64_t>() % (std::int64_t{1} << 48U));
  return latencies;
}

}  // namespace foulplay
