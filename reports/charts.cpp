#include "reports/charts.hpp"

#include <fmt/core.h>

#include <cmath>

namespace foulplay {
namespace {

constexpr double left = 52;
constexpr double right = 538;
constexpr double top = 12;
constexpr double bottom = 196;

using Points = std::vector<std::pair<double, double>>;

struct Plot {
  std::string title;
  std::string x_name;
  std::vector<std::pair<std::string, Points>> lines;
  std::optional<double> marked_from;
  std::string mark;
  std::vector<std::pair<double, std::string>> x_ticks;  // Even ones, if there are none.
};

// 1, 2 or 5 times a power of ten, so that about four of them span the range.
double step_for(double highest) {
  const double power = std::pow(10, std::floor(std::log10(highest / 4)));
  const double rest = highest / 4 / power;
  return power * (rest > 5 ? 10 : rest > 2 ? 5 : rest > 1 ? 2 : 1);
}

std::string short_number(double number) {
  return number >= 1e6   ? fmt::format("{:g}M", number / 1e6)
         : number >= 1e4 ? fmt::format("{:g}k", number / 1e3)
                         : fmt::format("{:g}", number);
}

void draw(Plot plot, std::vector<Chart>& charts) {
  std::erase_if(plot.lines, [](const auto& line) { return line.second.size() < 2; });
  if (plot.lines.empty()) return;
  double widest = 1e-6;
  double highest = 1e-3;
  for (const auto& [name, points] : plot.lines) {
    for (const auto& [x, y] : points) std::tie(widest, highest) = std::pair(std::max(widest, x), std::max(highest, y));
  }
  const double y_step = step_for(highest);
  const auto y_steps = static_cast<int>(std::ceil(highest / y_step));
  const auto x_at = [&](double x) { return left + (right - left) * x / widest; };
  const auto y_at = [&](double y) { return bottom - (bottom - top) * y / (y_steps * y_step); };

  Chart& chart = charts.emplace_back(Chart{plot.title});
  std::string& svg = chart.svg = R"(<svg viewBox="0 0 560 236" role="img">)";
  if (plot.marked_from && *plot.marked_from < widest) {
    svg += fmt::format(
        R"(<rect class="mark" x="{0:.1f}" y="{1}" width="{2:.1f}" height="{3}"/><text class="marked" x="{0:.1f}" y="{1}" dx="5" dy="13">{4}</text>)",
        x_at(*plot.marked_from), top, right - x_at(*plot.marked_from), bottom - top, plot.mark);
  }
  for (int step = 0; step <= y_steps; ++step) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0} {1:.1f}H{2}"/><text x="{0}" y="{1:.1f}" dx="-6" dy="4" text-anchor="end">{3}</text>)",
        left, y_at(step * y_step), right, short_number(step * y_step));
  }
  for (int step = 0, even = plot.x_ticks.empty() ? static_cast<int>(widest / step_for(widest)) : -1; step <= even;
       ++step)
    plot.x_ticks.emplace_back(step * step_for(widest), short_number(step * step_for(widest)));
  for (const auto& [x, label] : plot.x_ticks)
    svg += fmt::format(R"(<text x="{:.1f}" y="212" text-anchor="middle">{}</text>)", x_at(x), label);
  svg += fmt::format(R"(<text x="{}" y="230" text-anchor="middle">{}</text>)", (left + right) / 2, plot.x_name);
  for (const auto& [name, points] : plot.lines) {
    svg += fmt::format(R"(<polyline class="line s{}" points=")", chart.legend.size());
    for (const auto& [x, y] : points) svg += fmt::format("{:.1f},{:.1f} ", x_at(x), y_at(y));
    svg += R"("/>)";
    chart.legend.push_back(name);
  }
  svg += "</svg>";
}

std::optional<double> number_at(const json::value& root, std::string_view pointer) {
  const json::value* value = find_at(root, pointer);
  const auto number = value == nullptr ? std::nullopt : number_of(*value);
  return number && *number >= 0 && *number < 1e15 ? number : std::nullopt;
}

// One column of a series against another, over the rows that have both and pass the test.
Points column(const json::value& series, std::string_view rows, const std::string& x, const std::string& y,
              const std::function<bool(const json::value&)>& wanted = {}) {
  Points points;
  const json::value* found = find_at(series, rows);
  if (found == nullptr || !found->is_array()) return points;
  for (const json::value& row : found->get_array()) {
    const auto across = number_at(row, '/' + x);
    const auto up = number_at(row, '/' + y);
    if (across && up && (!wanted || wanted(row))) points.emplace_back(*across, *up);
  }
  std::ranges::sort(points);
  return points;
}

void draw_timeline(const json::value& series, std::vector<Chart>& charts) {
  const auto attack = number_at(series, "/plan/attack_from_s");
  const double interval = std::max(number_at(series, "/plan/interval_s").value_or(1), 1.0);
  // The last row has only the stragglers' answers.
  const auto whole = [&](const json::value& row) {
    return number_at(row, "/second").value_or(0) + interval <= number_at(series, "/played_s").value_or(0) + 0.01;
  };
  const auto latency = [&](const std::string& name) {
    return std::pair(name, column(series, "/timeline", "second", name + "_ms", [&](const json::value& row) {
                       return whole(row) && number_at(row, "/settled") > 0;
                     }));
  };
  const auto rate = [&](const std::string& name) {
    Points points = column(series, "/timeline", "second", name, whole);
    for (auto& [x, y] : points) y /= interval;
    return std::pair(name, points);
  };
  const auto over_time = [&](std::string title, std::vector<std::pair<std::string, Points>> lines) {
    draw({std::move(title), "seconds", std::move(lines), attack, "under attack"}, charts);
  };
  over_time("Honest latency, ms", {latency("p50"), latency("p90"), latency("p99"), latency("max")});
  over_time("Honest commands a second", {rate("settled"), rate("sent"), rate("refused"), rate("unanswered")});
  over_time("Honest bots", {{"seated", column(series, "/timeline", "second", "bots", whole)}});
  if (attack) over_time("Hostile messages a second", {{"sent", rate("hostile_sent").second}});
  over_time("The server's CPU, cores", {{"used", column(series, "/server", "second", "cpu_cores")}});
  over_time("The server's memory, MiB", {{"resident", column(series, "/server", "second", "memory_mib")}});
}

}  // namespace

std::vector<Chart> charts_of(const RunResult& run) {
  const json::value series = run.series;
  std::vector<Chart> charts;
  const auto by_players = [&](const std::string& name) { return column(series, "/capacity", "players", name); };
  const auto capacity = number_at(run.figures, "/players");
  draw({"Latency by players, ms",
        "players",
        {{"p50", by_players("p50_ms")}, {"p99", by_players("p99_ms")}},
        capacity,
        "over"},
       charts);
  draw({"Commands a second by players", "players", {{"settled", by_players("commands_a_second")}}, capacity, "over"},
       charts);
  draw_timeline(series, charts);

  Points curve = column(series, "/percentiles", "percentile", "ms");
  for (auto& [x, y] : curve) x = -std::log10(std::max(1 - x / 100, 1e-6));
  draw({.title = "Latency by percentile, ms",
        .x_name = "percentile",
        .lines = {{"honest", curve}},
        .x_ticks = {{0, "0"}, {0.3, "50"}, {1, "90"}, {2, "99"}, {3, "99.9"}, {4, "99.99"}}},
       charts);
  draw({"Coverage growth",
        "seconds",
        {{"edges", column(series, "/growth", "second", "edges")},
         {"corpus entries", column(series, "/growth", "second", "corpus")}}},
       charts);
  return charts;
}

}  // namespace foulplay
