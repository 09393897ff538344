#include "harness/cli/swarm_flags.hpp"

#include <fmt/core.h>
#include <sched.h>

#include "harness/model/files.hpp"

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

RunResult run_watched_swarm(Job& job, const LoadFlags& flags, const SwarmPlan& plan) {
  const std::vector<Threshold> thresholds(flags.thresholds.begin(), flags.thresholds.end());
  plan.lineups(job.profile());
  const auto show = [&](Time offset, int bots, const Traffic& recent) {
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
  Address address = job.address();
  address.sources = flags.sources;
  return run_swarm(job.profile(), address, plan, thresholds, {show, stopping, job.own_server()});
}

}  // namespace foulplay
