#include "harness/cli/swarm_flags.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "harness/model/files.hpp"
#include "harness/model/unwrapped.hpp"
#include "load/prometheus.hpp"

namespace foulplay {
namespace {

// For honest bots, half of the cores at most, as the server is often on this machine too.
int default_threads(const SwarmPlan& plan) {
  constexpr int bots_to_a_thread = 500;
  constexpr double flood_to_a_thread = 20'000;
  cpu_set_t cores;
  CPU_ZERO(&cores);
  sched_getaffinity(0, sizeof cores, &cores);
  double flood = 0;
  for (std::size_t cohort = 0; cohort < plan.mix.size(); ++cohort)
    flood += floods(static_cast<Cohort>(cohort)) ? plan.mix.at(cohort) * plan.attack_rate : 0;
  return std::max({1, std::min(plan.most_bots() / bots_to_a_thread, CPU_COUNT(&cores) / 2),
                   static_cast<int>(std::min<double>(std::ceil(flood / flood_to_a_thread), CPU_COUNT(&cores)))});
}

Range think_time(const std::string& text) {
  const std::size_t dots = text.find("..");
  const auto ms = [](const std::string& part) { return static_cast<double>(duration_flag_ms("--think", part)); };
  const Range range = dots == std::string::npos ? Range{std::max(ms(text) / 2, 1.0), ms(text) * 1.5}
                                                : Range{ms(text.substr(0, dots)), ms(text.substr(dots + 2))};
  if (range.low > range.high) throw UsageError("--think: the shorter time comes first");
  return range;
}

// With time to spare, for one party to leave before the next takes its place.
int places_for(const SwarmPlan& plan) {
  const double places = std::ceil(plan.arrivals * (std::min(to_seconds(plan.stay), to_seconds(plan.duration())) + 2));
  if (places > 1e6) throw UsageError("--arrivals: that would make over 1,000,000 players at once");
  return static_cast<int>(places);
}

std::unique_ptr<PageServer> serve_metrics(const std::string& where) try {
  if (where.empty()) return nullptr;
  const std::size_t colon = where.rfind(':');
  const auto port = number_after("", std::string_view(where).substr(colon + 1));
  if (!port || *port < 0 || *port > 65'535) throw std::runtime_error("expected a port, or an address and a port");
  const std::string host = colon == std::string::npos ? "127.0.0.1" : where.substr(0, colon);
  auto server = std::make_unique<PageServer>(boost::trim_copy_if(host, boost::is_any_of("[]")), *port,
                                             std::string(metrics_content_type));
  server->show(write_metrics(0, {}));
  fmt::print(stderr, "live figures at http://{}:{}/metrics\n", host, server->port());
  return server;
} catch (const std::runtime_error& error) {
  throw UsageError(fmt::format("--prometheus {}: {}", where, error.what()));
}

}  // namespace

SwarmPlan plan_from(const LoadFlags& flags, int bots, std::int64_t seed) {
  SwarmPlan plan{.stages = parse_stages(flags.stages, bots),
                 .rate = flags.rate,
                 .in_flight = flags.in_flight,
                 .seats = flags.seats,
                 .churn = flags.churn.empty() ? 0 : from_ms(duration_flag_ms("--churn", flags.churn)),
                 .attack_rate = flags.attack_rate,
                 .refereed_matches = flags.refereed,
                 .seed = seed};
  if (plan.stages.empty())
    plan.stages = {{"hold", from_ms(duration_flag_ms("--duration", flags.duration)), bots, bots}};
  if (!flags.think.empty()) plan.think_ms = think_time(flags.think);
  plan.arrivals = flags.arrivals;
  plan.stay = !flags.stay.empty()  ? from_ms(duration_flag_ms("--stay", flags.stay))
              : flags.arrivals > 0 ? from_ms(60'000)
                                   : 0;
  if (flags.arrivals > 0) plan.stages.front().from = plan.stages.front().to = places_for(plan);
  if (plan.most_bots() == 0) throw UsageError("--stage: no stage has any bots");
  parse_mix(flags.mix, plan.most_bots(), plan);
  if (plan.has_attack())
    plan.quiet = flags.quiet.empty()   ? plan.duration() / 3
                 : flags.quiet == "0s" ? 0
                                       : from_ms(duration_flag_ms("--quiet", flags.quiet));
  if (plan.quiet >= plan.duration()) throw UsageError("--quiet: it leaves no time for the attack");
  plan.threads = flags.threads > 0 ? flags.threads : default_threads(plan);
  return plan;
}

WatchedSwarm::WatchedSwarm(Job& job, const LoadFlags& flags)
    : job_(job),
      sources_(flags.sources),
      thresholds_(flags.thresholds.begin(), flags.thresholds.end()),
      metrics_(serve_metrics(flags.prometheus)) {}

RunResult WatchedSwarm::run(const SwarmPlan& plan, const Run& how) {
  plan.lineups(job_.profile());
  const auto show = [&](Time offset, int bots, const Traffic& recent) {
    so_far_.add(recent);
    if (metrics_) metrics_->show(write_metrics(bots, so_far_));
    if (offset < 0)
      return show_status(fmt::format("joining: {} of {} bots", bots, plan.bots_at(0) / plan.shards), "joining");
    const double seconds = to_seconds(plan.interval());
    show_status(fmt::format("{:>4.0f} of {:.0f} s  {} bots  {:.0f} commands/s  p50 {:.1f} ms  p99 {:.1f} ms  {} "
                            "refused  {} unanswered{}",
                            to_seconds(offset), to_seconds(plan.duration()), bots,
                            static_cast<double>(recent.latency.count()) / seconds, recent.latency.percentile_ms(50),
                            recent.latency.percentile_ms(99), recent.refused, recent.unanswered,
                            plan.has_attack() && offset > plan.quiet ? "  under attack" : ""),
                std::to_string(offset / std::max(plan.duration() / 30, plan.interval())));
  };
  Address address = job_.address();
  address.sources = sources_;
  return how(job_.profile(), address, plan, thresholds_, {show, stopping, job_.own_server()});
}

}  // namespace foulplay
