#include "load/thresholds.hpp"

#include <fmt/core.h>

#include <regex>

#include "harness/model/files.hpp"

namespace foulplay {

std::int64_t errors_of(const CohortTally& cohort) {
  const Traffic all = cohort.total();
  return all.unanswered + all.throttled + cohort.unsent + cohort.closes.total() + cohort.failed_joins;
}

double bytes_down_a_second(const Experience& experience) {
  return experience.seated == 0 ? 0 : static_cast<double>(experience.bytes_down) / to_seconds(experience.seated);
}

Latencies honest_latency(const Tally& tally) {
  Latencies latency = tally.cohorts.front().total().latency;
  latency.add(tally.given_up);
  return latency;
}

Threshold::Threshold(std::string text) : text_(std::move(text)) {
  static const std::regex form(
      R"(\s*(?:([a-z]+)\.)?(p\d{1,2}(?:\.\d{1,4})?|max|errors|refusals|unanswered|closes|throughput|slowdown|down)\s*([<>]=?|==)\s*(\d{1,12}(?:\.\d{1,6})?)\s*(us|ms|s|%|x|B|KB|MB)?\s*)");
  static const std::map<std::string, double> scales{{"s", 1000}, {"us", 0.001}, {"KB", 1e3}, {"MB", 1e6}};
  std::smatch parts;
  const bool matched = text_.size() < 100 && std::regex_match(text_, parts, form);
  metric_ = parts.str(2);
  const std::string unit = parts.str(5);
  if (matched && (metric_ == "max" || metric_.starts_with('p')))
    percentile_ = metric_ == "max" ? 100 : std::stod(metric_.substr(1));
  for (const auto& [name, member] : felt_latencies) felt_ = percentile_ && name == parts.str(1) ? member : felt_;
  const bool fits = percentile_         ? unit.ends_with('s')
                    : metric_ == "down" ? unit.ends_with('B')
                                        : unit.empty() || unit == (metric_ == "slowdown"     ? "x"
                                                                   : metric_ == "throughput" ? ""
                                                                                             : "%");
  if (!matched || !fits || parts[1].matched != (felt_ != nullptr)) {
    throw UsageError(
        "--threshold: expected the like of p99<100ms, max<1s, effect.p99<200ms (or broadcast, gap, join or start), "
        "errors<1%, refusals<10%, unanswered<1, closes<1, throughput>500, down<20KB or slowdown<1.25x, not \"" +
        text_ + '"');
  }
  comparison_ = parts.str(3);
  share_ = unit == "%";
  limit_ = std::stod(parts.str(4)) * (scales.contains(unit) ? scales.at(unit) : 1);
}

double Threshold::measure(const Tally& tally, double seconds) const {
  if (felt_ != nullptr) return (tally.experience.*felt_).percentile_ms(*percentile_);
  if (metric_ == "down") return bytes_down_a_second(tally.experience);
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

bool Threshold::was_measured(const Tally& tally) const {
  if (felt_ != nullptr) return (tally.experience.*felt_).count() > 0;
  if (metric_ == "down") return tally.experience.seated > 0;
  const auto got_in = [](const CohortTally& cohort) { return cohort.joins > 0; };
  return metric_ != "slowdown" || (tally.quiet.count() > 0 && tally.attacked.count() > 0 &&
                                   std::any_of(tally.cohorts.begin() + 1, tally.cohorts.end(), got_in));
}

ThresholdResult Threshold::judge(const Tally& tally, double seconds) const {
  if (!was_measured(tally)) return {text_, "it was never measured"};
  const double value = measure(tally, seconds);
  return {text_,
          fmt::format("{:.{}f}{}", value, value == std::floor(value) ? 0 : 2,
                      percentile_         ? " ms"
                      : metric_ == "down" ? " bytes a second"
                      : share_            ? "%"
                                          : ""),
          admits(value)};
}

bool Threshold::missed_by_lag(const Tally& tally, double seconds) const {
  // Less than this is the ordinary jitter of timers, which any client has.
  constexpr double usual_ms = 5;
  const double value = measure(tally, seconds);
  const bool slowdown = metric_ == "slowdown";
  const bool from_its_due_time = felt_ == nullptr || felt_ == &Experience::effect || felt_ == &Experience::broadcast;
  const double lag =
      (percentile_ && from_its_due_time) || slowdown ? tally.lag.percentile_ms(percentile_.value_or(99)) : 0;
  return !admits(value) && lag > usual_ms &&
         admits(value - lag / (slowdown ? std::max(tally.quiet.percentile_ms(99), 0.001) : 1));
}

}  // namespace foulplay
