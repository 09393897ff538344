#include "fuzz/campaign/yield.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace foulplay {
namespace {

bool tested_something(const PlayResult& result) { return result.seated_at != never && !result.evidence.empty(); }

}  // namespace

void Yield::add(std::span<const PlayResult> results) {
  std::vector<std::pair<Time, Time>> spans;
  Time first = never;
  Time last = 0;
  Time shut_out = 0;
  for (const PlayResult& result : results) {
    if (!result.played) continue;
    if (result.began_at != 0) first = std::min(first, result.began_at);
    last = std::max(last, result.ended_at);
    shut_out += result.shut_out;
    if (tested_something(result)) spans.emplace_back(result.began_at, result.ended_at);
    if (result.cut_short && !tested_something(result)) continue;
    ++played_;
    if (result.cut_short || result.broke_off.empty()) continue;
    if (broken_++ == 0) first_break_ = result.broke_off;
  }
  if (first == never) return;
  tested_ += std::ssize(spans);
  std::ranges::sort(spans);
  Time covered = 0;
  for (Time reached = 0; const auto& [from, to] : spans) {
    covered += std::max<Time>(to - std::max(from, reached), 0);
    reached = std::max(reached, to);
  }
  spent_ += last - first;
  testing_ += std::clamp<Time>(last - first - shut_out, 0, covered);
}

bool Yield::is_barren(std::span<const PlayResult> results) {
  return !results.empty() &&
         std::ranges::all_of(results, [](const PlayResult& result) { return result.seated_at == never; });
}

double Yield::share_of_scenarios() const {
  return static_cast<double>(tested_) / static_cast<double>(std::max<std::int64_t>(played_, 1));
}

double Yield::share_of_time() const { return to_seconds(testing_) / to_seconds(std::max<Time>(spent_, 1)); }

std::string Yield::shortfall(std::int64_t enough) const {
  if (2 * broken_ > played_)
    return fmt::format("{} of {} scenarios broke off; the first: {}", broken_, played_, first_break_);
  if (tested_ > 0 && (share_of_time() >= 0.5 || tested_ >= enough)) return "";
  return fmt::format(
      "only {} scenarios tested anything, in {:.0f}% of the time; the rest went on getting seats, so lift the "
      "server's limits on logins and connections, or give more --time",
      tested_, 100 * share_of_time());
}

}  // namespace foulplay
