#include "load/leftovers.hpp"

#include <fmt/core.h>

#include "harness/model/stop.hpp"
#include "harness/play/handshake.hpp"
#include "harness/transport/live.hpp"
#include "load/server_sampler.hpp"

namespace foulplay {
namespace {

Task fetch_headcounts(TaskContext& context, Headcounts& counts) try {
  const Gauges& gauges = *context.profile.promises.gauges;
  const json::object no_variables;
  Document page;
  counts.clear();
  co_await fetch(context, gauges.request, no_variables, page);
  for (const std::string& pointer : gauges.pointers) {
    if (const auto count = Condition::Bound{.operand = json::string(pointer)}.number(page.body, {}))
      counts[pointer] = *count;
  }
} catch (const BrokeOff&) {
  counts.clear();
}

Task await_headcounts(TaskContext& context, const Headcounts& before, std::optional<Headcounts>& left) {
  const Profile& profile = context.profile;
  // A busy server has many to see off.
  const Time deadline = context.now() + from_ms(2000 + profile.promises.gauges->within_ms +
                                                (profile.room ? profile.room->drop_ms.value_or(0) : 0));
  do {
    co_await context.sleep_until(context.now() + from_ms(100));
    Headcounts counts;
    co_await fetch_headcounts(context, counts);
    left.reset();
    if (counts.empty()) continue;
    std::erase_if(counts, [&](const auto& count) {
      return !before.contains(count.first) || count.second <= before.at(count.first);
    });
    left = std::move(counts);
  } while ((!left || !left->empty()) && context.now() < deadline && !stopping());
}

// Of the rows from the soak's start.
std::vector<double> column_of(const json::array& rows, std::string_view name, double from_second) {
  std::vector<double> column;
  for (const json::value& row : rows) {
    const json::value* value = row.as_object().if_contains(name);
    if (value != nullptr && number_of(row.at("second")) >= from_second) column.push_back(value->to_number<double>());
  }
  return column;
}

Task sample_at_rest(TaskContext& context, ServerSampler& sampler) {
  for (const Time until = context.now() + from_ms(5000); context.now() < until && !stopping();)
    co_await context.sleep_until(context.now() + from_ms(100));
  co_await sampler.sample(context, 0);
}

}  // namespace

Headcounts read_headcounts(const Profile& profile, const Address& address) {
  Headcounts counts;
  if (profile.promises.gauges)
    run_errand(address, profile, [&](TaskContext& context) { return fetch_headcounts(context, counts); });
  return counts;
}

std::optional<Headcounts> counts_left_over(const Profile& profile, const Address& address, const Headcounts& before) {
  std::optional<Headcounts> left;
  if (!before.empty())
    run_errand(address, profile, [&](TaskContext& context) { return await_headcounts(context, before, left); });
  return stopping() ? std::nullopt : left;
}

// A heap grows to its working size and keeps it, so only growth that goes on counts.
bool has_leaked_memory(std::span<const double> under_load, double after) {
  constexpr double least_mib = 8;
  const std::size_t quarter = under_load.size() / 4;
  if (quarter < 2) return false;
  const auto low = [&](std::size_t nth) { return std::ranges::min(under_load.subspan(nth * quarter, quarter)); };
  const double step = std::max(least_mib, low(1) / 20);
  return low(2) > low(1) + step && low(3) > low(2) + step && after > low(2);
}

void weigh_the_server(const Profile& profile, const Address& address, const OwnServer* server, RunResult& run) {
  const json::array& rows = run.series.at("server").as_array();
  if (rows.empty()) return;
  double soak_begins = 0;
  for (const json::value& stage : run.series.at("plan").at("stages").as_array()) {
    if (stage.at("name") == "soak") break;
    soak_begins += stage.at("seconds").to_number<double>();
  }
  ServerSampler sampler(server);
  const json::array& at_rest = sampler.rows;
  run_errand(address, profile, [&](TaskContext& context) { return sample_at_rest(context, sampler); });
  if (at_rest.empty()) return;
  json::object table;
  for (const auto& [name, value] : at_rest.front().as_object()) {
    const std::vector<double> column = column_of(rows, name, 0);
    const bool counts = !column_of(rows, std::string(name) + std::string(rate_suffix), 0).empty();
    if (name == "second" || name == "failed_scrapes" || counts || column.empty()) continue;
    const auto after = value.to_number<double>();
    const double highest = std::ranges::max(column);
    table[name] = {{"at_the_start", column.front()}, {"highest", highest}, {"after", after}};
    const bool is_memory = name == "memory_mib" || name.ends_with("_bytes");
    std::vector<double> soak = column_of(rows, name, soak_begins);
    const double mib = name == "memory_mib" ? 1 : 1 << 20;
    for (double& each : soak) each /= mib;
    if (is_memory ? has_leaked_memory(soak, after / mib) : after > column.front())
      run.leads.push_back(
          {name == "memory_mib" ? "the server's memory" : name,
           fmt::format("did not return after the players had left: it was {:.0f} at the start, and is {:.0f}{}",
                       column.front(), after, name == "memory_mib" ? " MiB" : ""),
           "a soak"});
  }
  run.figures["after_the_players_left"] = std::move(table);
}

}  // namespace foulplay
