#include "load/monitor.hpp"

#include <sstream>

#include "harness/play/handshake.hpp"
#include "harness/transport/live.hpp"

namespace foulplay {
namespace {

// Prometheus's text format. A name without labels stands for the sum over all of them.
void read_metrics(const std::string& text, const Metrics& wanted, json::object& sample) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t brace = line.rfind('}');
    const std::size_t end = line.find(' ', brace == std::string::npos ? 0 : brace);
    const double value = end == std::string::npos ? NAN : std::strtod(&line[end], nullptr);
    for (const std::string& name : wanted.names) {
      if (!(std::abs(value) < 1e18) || (line.substr(0, end) != name && !line.starts_with(name + '{'))) continue;
      sample[name] = number_of(sample[name]).value_or(0) + value;
    }
  }
}

class Monitor {
 public:
  Monitor(const SwarmPlan& plan, Signals& signals, const SwarmWatch& watch)
      : plan_(plan), signals_(signals), watch_(watch) {}

  Task run(TaskContext& context) {
    for (Time shown_at = context.now();
         signals_.threads_joining > 0 && signals_.stop == never && !interrupted(context);) {
      co_await context.sleep_until(context.now() + from_ms(5));
      if (context.now() - shown_at > from_ms(1000)) show(-1), shown_at = context.now();
    }
    if (signals_.stop != never || signals_.bots + (plan_.bots_at(0) == 0 || plan_.shards > 1 ? 1 : 0) == 0) {
      signals_.stop = context.now();
      co_return;
    }
    co_await sample(context, 0);
    // A little ahead, so that every thread has seen it by then.
    const Time start = std::max(context.now() + from_ms(60), plan_.start_at);
    signals_.stop = start + plan_.duration();
    signals_.start = start;
    for (Time due = start + plan_.interval(); context.now() < signals_.stop; due += plan_.interval()) {
      // The threads hand over a second just after it has ended.
      const Time look = std::min<Time>(due, signals_.stop) + from_ms(50);
      while (context.now() < look && !interrupted(context))
        co_await context.sleep_until(std::min(look, context.now() + from_ms(50)));
      const Time offset = std::max<Time>(std::min<Time>(due, signals_.stop) - start, 0);
      show(offset);
      co_await sample(context, offset);
    }
  }

  json::array samples;

 private:
  bool interrupted(const TaskContext& context) {
    if (!watch_.interrupted || !watch_.interrupted()) return false;
    signals_.stop = std::min<Time>(signals_.stop, context.now());
    return true;
  }

  void show(Time offset) {
    std::unique_lock lock(signals_.mutex);
    const Traffic recent = std::exchange(signals_.recent, {});
    lock.unlock();
    if (watch_.show) watch_.show(offset, signals_.bots, recent);
  }

  Task sample(TaskContext& context, Time offset) {
    json::object row{{"second", to_seconds(offset)}};
    if (watch_.server != nullptr) {
      const ResourceUse use = watch_.server->resource_use();
      if (offset > 0)
        row["cpu_cores"] = std::max(use.cpu_seconds - cpu_seconds_, 0.0) / to_seconds(context.now() - sampled_at_);
      row["memory_mib"] = use.resident_mib;
      cpu_seconds_ = use.cpu_seconds;
      sampled_at_ = context.now();
    }
    if (const auto& metrics = context.profile.metrics) {
      const JoinStep step{.method = "GET", .target = Template(metrics->path)};
      Document page;
      try {
        co_await fetch(context, step, {}, page, from_ms(500));
        read_metrics(text_of(page.body), *metrics, row);
      } catch (const BrokeOff&) {
        row["failed_scrapes"] = 1;
      }
    }
    if (row.size() > 1) samples.push_back(std::move(row));
  }

  const SwarmPlan& plan_;
  Signals& signals_;
  const SwarmWatch& watch_;
  double cpu_seconds_ = 0;
  Time sampled_at_ = 0;
};

}  // namespace

json::array monitor_swarm(const Profile& profile, const Address& address, const SwarmPlan& plan, Signals& signals,
                          const SwarmWatch& watch, const std::function<void()>& launch) {
  Monitor monitor(plan, signals, watch);
  run_errand(address, profile, [&](TaskContext& context) {
    launch();
    return monitor.run(context);
  });
  return std::move(monitor.samples);
}

json::object server_figures(const json::array& samples) {
  json::object figures;
  for (const json::value& sample : samples) {
    for (const auto& [name, value] : sample.as_object()) {
      if (name == "second") continue;
      json::object& column = figures.emplace(name, json::object{{"first", value}, {"last", value}, {"highest", value}})
                                 .first->value()
                                 .as_object();
      column["last"] = value;
      column["highest"] = std::max(column["highest"].to_number<double>(), value.to_number<double>());
    }
  }
  return figures;
}

}  // namespace foulplay
