#include "load/prometheus.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/codec/delimited.hpp"

namespace foulplay {
namespace {

// One line's tokens, between which there may be any number of blanks and tabs.
class MetricLine {
 public:
  using Labels = std::map<std::string_view, std::string_view>;

  explicit MetricLine(std::string_view text) : rest_(text) {}

  std::string_view word() {
    skip_blanks();
    return take(rest_.find_first_of(" \t\r{}=,\""));
  }

  bool accept(char mark) {
    skip_blanks();
    return rest_.starts_with(mark) && !take(1).empty();
  }

  // Their values stay escaped, as there is only one way to write each.
  std::optional<Labels> labels() {
    Labels found;
    if (!accept('{')) return found;
    while (!accept('}')) {
      const std::string_view name = word();
      if (!accept('=') || !accept('"')) return std::nullopt;
      std::size_t end = 0;
      while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
      found[name] = take(end);
      if (!accept('"')) return std::nullopt;
      accept(',');
    }
    return found;
  }

 private:
  void skip_blanks() { take(rest_.find_first_not_of(" \t")); }
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

bool only_rises(std::string_view name, const std::map<std::string_view, std::string_view>& types) {
  if (const auto type = types.find(name); type != types.end() && type->second != "untyped")
    return type->second == "counter";
  const std::size_t suffix = std::min(name.rfind('_'), name.size());
  const auto family = types.find(name.substr(0, suffix));
  return name.substr(suffix) == "_total" ||
         (family != types.end() && (family->second == "histogram" || family->second == "summary"));
}

}  // namespace

std::map<std::string, MetricValue> read_metrics(std::string_view page, std::span<const std::string> selectors) {
  std::map<std::string_view, std::string_view> types;
  std::map<std::string, MetricValue> values;
  for (const std::string_view text : split_at(page, "\n")) {
    MetricLine line(text);
    if (line.accept('#')) {
      const bool is_type = line.word() == "TYPE";
      if (const std::string_view name = line.word(); is_type) types[name] = line.word();
      continue;
    }
    const std::string_view name = line.word();
    const auto labels = line.labels();
    const std::string digits(line.word());
    char* end = nullptr;
    const double value = std::strtod(digits.c_str(), &end);
    if (!labels || digits.empty() || *end != '\0' || !(std::abs(value) < 1e18)) continue;
    for (const std::string& selector : selectors) {
      MetricLine wanted(selector);
      const auto needed = wanted.word() == name ? wanted.labels() : std::nullopt;
      if (needed && std::ranges::includes(*labels, *needed))
        values[selector] = {values[selector].sum + value, only_rises(name, types)};
    }
  }
  return values;
}

std::string write_metrics(int bots, const Traffic& so_far) {
  std::string page;
  const auto declare = [&](std::string_view name, std::string_view type, std::string_view help) {
    page += fmt::format("# HELP foulplay_load_{0} {2}\n# TYPE foulplay_load_{0} {1}\n", name, type, help);
  };
  const auto sample = [&](std::string_view name, auto value) {
    page += fmt::format("foulplay_load_{} {}\n", name, value);
  };
  declare("bots", "gauge", "Honest bots that are seated.");
  sample("bots", bots);
  for (const auto& [outcome, count] :
       {std::pair("sent", so_far.sent), {"refused", so_far.refused}, {"unanswered", so_far.unanswered}}) {
    const std::string name = fmt::format("commands_{}_total", outcome);
    declare(name, "counter", fmt::format("Honest commands that were {}.", outcome));
    sample(name, count);
  }
  declare("reply_seconds", "histogram", "From when an honest command was due until it settled.");
  for (const double most_ms : {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10'000}) {
    std::int64_t within = 0;
    so_far.latency.for_each_bin([&](double ms, std::int64_t count) { within += ms <= most_ms ? count : 0; });
    sample(fmt::format(R"(reply_seconds_bucket{{le="{}"}})", most_ms / 1000), within);
  }
  double seconds = 0;
  so_far.latency.for_each_bin(
      [&](double ms, std::int64_t count) { seconds += ms / 1000 * static_cast<double>(count); });
  sample(R"(reply_seconds_bucket{le="+Inf"})", so_far.latency.count());
  sample("reply_seconds_sum", seconds);
  sample("reply_seconds_count", so_far.latency.count());
  return page;
}

}  // namespace foulplay
