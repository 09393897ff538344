#include "load/figures.hpp"

#include <fmt/core.h>

#include "load/shortfall.hpp"

namespace foulplay {
namespace {

json::object percentiles(const Latencies& latency) {
  return {{"p50", latency.percentile_ms(50)},
          {"p90", latency.percentile_ms(90)},
          {"p99", latency.percentile_ms(99)},
          {"max", latency.max_ms()}};
}

json::object counts(const Breakdown& breakdown) { return {breakdown.counts.begin(), breakdown.counts.end()}; }

json::object row_of(const Traffic& traffic) {
  json::object row{{"sent", traffic.sent},
                   {"settled", traffic.latency.count()},
                   {"refused", traffic.refused},
                   {"unanswered", traffic.unanswered}};
  for (const auto& [name, value] : percentiles(traffic.latency)) row[std::string(name) + "_ms"] = value;
  return row;
}

json::object cohort_figures(const CohortTally& cohort, const std::vector<std::string>& names) {
  json::object commands;
  for (std::size_t index = 0; index < cohort.commands.size(); ++index) {
    if (cohort.commands[index].sent > 0)
      commands[index < names.size() ? names[index] : "(no command)"] = row_of(cohort.commands[index]);
  }
  json::object figures{{"bots", cohort.bots},
                       {"joins", cohort.joins},
                       {"failed_joins", cohort.failed_joins},
                       {"commands", commands},
                       {"refusals", counts(cohort.refusals)},
                       {"closes", counts(cohort.closes)}};
  if (cohort.cut_off.count() > 0) figures["cut_off_after_ms"] = percentiles(cohort.cut_off);
  return figures;
}

void add_experience(const Experience& experience, json::object& figures) {
  json::object felt;
  for (const auto& [name, member] : felt_latencies) {
    const Latencies& latencies = experience.*member;
    if (latencies.count() > 0)
      felt[name].emplace_object() = percentiles(latencies), felt[name].as_object()["samples"] = latencies.count();
  }
  if (experience.seated == 0) return;
  figures["bytes_down_a_second_for_each_bot"] = bytes_down_a_second(experience);
  if (experience.updates > 0) figures["state_updates"] = experience.updates;
  if (experience.matches_finished > 0) figures["matches_finished"] = experience.matches_finished;
  if (experience.idle_turns > 0) figures["turns_with_no_legal_command"] = experience.idle_turns;
  figures["felt_ms"] = std::move(felt);
  if (!experience.kinds.counts.empty()) figures["kinds"] = counts(experience.kinds);
}

void add_series(const Tally& tally, RunResult& run) {
  const auto interval = run.series.at("plan").at("interval_s").to_number<double>();
  json::array timeline;
  for (const Moment& moment : tally.timeline) {
    json::object row = row_of(moment.honest);
    row.insert({{"second", interval * static_cast<double>(timeline.size())},
                {"bots", moment.bots},
                {"hostile_sent", moment.hostile_sent},
                {"closes", moment.closes}});
    timeline.push_back(std::move(row));
  }
  json::array curve;
  const Latencies latency = honest_latency(tally);
  for (const double percent : {0.0, 25.0, 50.0, 75.0, 90.0, 95.0, 98.0, 99.0, 99.5, 99.9, 99.99})
    curve.push_back(json::object{{"percentile", percent}, {"ms", latency.percentile_ms(percent)}});
  run.series["timeline"] = std::move(timeline);
  run.series["percentiles"] = std::move(curve);
  run.series["tally"] = tally.to_json();
}

}  // namespace

json::object describe_plan(const SwarmPlan& plan) {
  json::array stages;
  for (const LoadStage& stage : plan.stages)
    stages.push_back(json::object{
        {"name", stage.name}, {"seconds", to_seconds(stage.duration)}, {"from", stage.from}, {"to", stage.to}});
  json::object described{{"stages", stages},
                         {"rate", plan.rate},
                         {"in_flight", plan.in_flight},
                         {"seats", plan.seats},
                         {"churn_s", to_seconds(plan.churn)},
                         {"mix", json::array(plan.mix.begin(), plan.mix.end())},
                         {"attack_rate", plan.attack_rate},
                         {"attack_from_s", plan.has_attack() ? json::value(to_seconds(plan.quiet)) : nullptr},
                         {"interval_s", to_seconds(plan.interval())},
                         {"shards", plan.shards}};
  if (plan.think_ms) described["think_ms"] = json::array{plan.think_ms->low, plan.think_ms->high};
  if (plan.stay > 0) described["stay_s"] = to_seconds(plan.stay);
  if (plan.arrivals > 0) described["arrivals"] = plan.arrivals;
  return described;
}

void summarise(const Tally& tally, std::span<const Threshold> thresholds, RunResult& run) {
  const double seconds = std::max(run.series.at("played_s").to_number<double>(), 0.001);
  const CohortTally& honest = tally.cohorts.front();
  const Traffic all = honest.total();
  run.figures = {{"bots", honest.bots},
                 {"commands_sent", all.sent},
                 {"commands_settled", all.latency.count()},
                 {"commands_refused", all.refused},
                 {"commands_never_answered", all.unanswered},
                 {"commands_a_second", static_cast<double>(all.latency.count()) / seconds},
                 {"errors", errors_of(honest)},
                 {"latency_ms", percentiles(honest_latency(tally))}};
  if (tally.quiet.count() > 0 && tally.attacked.count() > 0) {
    run.figures["quiet_latency_ms"] = percentiles(tally.quiet);
    run.figures["attacked_latency_ms"] = percentiles(tally.attacked);
    run.figures["p99_slowdown_under_attack"] =
        tally.attacked.percentile_ms(99) / std::max(tally.quiet.percentile_ms(99), 0.001);
  }
  add_experience(tally.experience, run.figures);
  if (tally.experience.caps.total() > 0) run.figures["turned_away_by"] = counts(tally.experience.caps);
  json::object& cohorts = run.figures["cohorts"].emplace_object();
  for (std::size_t index = 0; index < tally.cohorts.size(); ++index) {
    if (tally.cohorts.at(index).bots > 0)
      cohorts[cohort_names.at(index)] = cohort_figures(tally.cohorts.at(index), run.commands);
  }
  run.figures["generator"] = {{"lag_p99_ms", tally.lag.percentile_ms(99)}};
  add_series(tally, run);

  constexpr double late_ms = 50;
  bool lagged = tally.lag.percentile_ms(95) > late_ms;
  bool clearly_missed = false;
  for (const Threshold& threshold : thresholds) {
    const bool met = run.thresholds.emplace_back(threshold.judge(tally, seconds)).met;
    clearly_missed |= !met && !threshold.missed_by_lag(tally, seconds);
  }
  lagged |= !clearly_missed && !std::ranges::all_of(run.thresholds, &ThresholdResult::met);
  const std::string shortfall = shortfall_of_the_server(tally);
  if (!shortfall.empty()) run.thresholds.push_back({std::string(load_applied), shortfall});
  if (!run.problem.empty()) return;
  if (!lagged) return static_cast<void>(run.problem = shortfall.empty() ? shortfall_of_the_bots(tally) : "");
  run.problem = fmt::format(
      "the generator fell behind its schedule (by {:.0f} ms at p99), so the latencies are partly its own; use more "
      "--threads, a quieter "
      "machine or more machines with --shard, or fewer bots or a lower rate",
      tally.lag.percentile_ms(99));
}

}  // namespace foulplay
