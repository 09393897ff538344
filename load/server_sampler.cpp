#include "load/server_sampler.hpp"

#include "harness/play/handshake.hpp"
#include "load/prometheus.hpp"

namespace foulplay {

std::optional<double> ServerSampler::rate_of(const std::string& name, double count, Time now) {
  const auto [place, is_new] = last_.try_emplace(name);
  const auto [was, then] = std::exchange(place->second, {count, now});
  if (is_new || now == then) return std::nullopt;
  // A counter that has fallen has begun again.
  return (count < was ? count : count - was) / to_seconds(now - then);
}

Task ServerSampler::sample(TaskContext& context, Time offset) {
  json::object row{{"second", to_seconds(offset)}};
  if (server_ != nullptr) {
    const ResourceUse use = server_->resource_use();
    // A process that has ended takes its time with it.
    cpu_seconds_ = std::max(cpu_seconds_, use.cpu_seconds);
    if (const auto cores = rate_of("", cpu_seconds_, context.now())) row["cpu_cores"] = *cores;
    row["memory_mib"] = use.resident_mib;
  }
  if (const auto& metrics = context.profile.metrics) {
    const JoinStep step{.method = "GET", .target = Template(metrics->path)};
    Document page;
    try {
      co_await fetch(context, step, {}, page, from_ms(500));
      for (const auto& [name, value] : read_metrics(text_of(page.body), metrics->names)) {
        row[name] = value.sum;
        if (const auto rate = value.is_counter ? rate_of(name, value.sum, context.now()) : std::nullopt)
          row[name + std::string(rate_suffix)] = *rate;
      }
    } catch (const BrokeOff&) {
      row["failed_scrapes"] = 1;
    }
  }
  if (row.size() > 1) rows.push_back(std::move(row));
}

json::object server_figures(const json::array& rows) {
  json::object figures;
  for (const json::value& sample : rows) {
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
