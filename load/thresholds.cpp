#include "load/thresholds.hpp"

#include <fmt/core.h>

#include <regex>

#include "harness/model/files.hpp"

namespace foulplay {

std::int64_t errors_of(const CohortTally& cohort) {
  const Traffic all = cohort.total();
  return all.unanswered + all.throttled + cohort.unsent + cohort.closes.total() + cohort.failed_joins;
}

Latencies honest_latency(const Tally& tally) {
  Latencies latency = tally.cohorts.front().total().latency;
  latency.add(tally.given_up);
  return latency;
}

Threshold::Threshold(std::string text) : text_(std::move(text)) {
  static const std::regex form(
      R"(\s*(p\d{1,2}(?:\.\d{1,4})?|max|errors|refusals|unanswered|closes|throughput|slowdown)\s*([<>]=?|==)\s*(\d{1,12}(?:\.\d{1,6})?)\s*(us|ms|s|%|x)?\s*)");
  std::smatch parts;
  const bool matched = text_.size() < 100 && std::regex_match(text_, parts, form);
  metric_ = parts.str(1);
  const std::string unit = parts.str(4);
  if (matched && (metric_ == "max" || metric_.starts_with('p')))
    percentile_ = metric_ == "max" ? 100 : std::stod(metric_.substr(1));
  const bool fits = percentile_ ? unit.ends_with('s')
                                : unit.empty() || unit == (metric_ == "slowdown"     ? "x"
                                                           : metric_ == "throughput" ? ""
                                                                                     : "%");
  if (!matched || !fits) {
    throw UsageError(
        "--threshold: expected the like of p99<100ms, max<1s, errors<1%, refusals<10%, unanswered<1, closes<1, "
        "throughput>500 or slowdown<1.25x, not \"" +
        text_ + '"');
  }
  comparison_ = parts.str(2);
  share_ = unit == "%";
  limit_ = std::stod(parts.str(3)) * (unit == "s" ? 1000 : unit == "us" ? 0.001 : 1);
}

double Threshold::measure(const Tally& tally, double seconds) const {
  if (percentile_) return honest_latency(tally).percentile_ms(*percentile_);
  const CohortTally& honest = tally.cohorts.front();
  const Traffic all = honest.total();
  if (metric_ == "throughput") return static_cast<double>(all.latency.count()) / seconds;
  if (metric_ == "slowdown") return tally.attacked.percentile_ms(99) / std::max(tally.quiet.percentile_ms(99), 0.001);
  const std::int64_t count = metric_ == "errors"     ? errors_of(honest)
                             : metric_ == "refusals" ? all.refused
                             : metric_ == "closes"   ? honest.closes.total()
                                                     : all.unanswered;
  return static_cast<double>(count) *
         (share_ ? 100 / static_cast<double>(std::max<std::int64_t>(all.sent + honest.unsent, 1)) : 1);
}

bool Threshold::admits(double value) const {
  return value == limit_ ? comparison_.ends_with('=') : comparison_.starts_with(value < limit_ ? '<' : '>');
}

ThresholdResult Threshold::judge(const Tally& tally, double seconds) const {
  const double value = measure(tally, seconds);
  return {text_,
          fmt::format("{:.{}f}{}", value, value == std::floor(value) ? 0 : 2,
                      percentile_ ? " ms"
                      : share_    ? "%"
                                  : ""),
          admits(value)};
}

bool Threshold::missed_by_lag(const Tally& tally, double seconds) const {
  // Less than this is the ordinary jitter of timers, which any client has.
  constexpr double usual_ms = 5;
  const double value = measure(tally, seconds);
  const bool slowdown = metric_ == "slowdown";
  const double lag = percentile_ || slowdown ? tally.lag.percentile_ms(percentile_.value_or(99)) : 0;
  return !admits(value) && lag > usual_ms &&
         admits(value - lag / (slowdown ? std::max(tally.quiet.percentile_ms(99), 0.001) : 1));
}

}  // namespace foulplay
