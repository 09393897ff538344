#include "load/judged_swarm.hpp"

#include <fmt/core.h>

#include <future>
#include <thread>

#include "harness/campaign/live_runner.hpp"
#include "harness/campaign/review.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/model/stop.hpp"
#include "harness/transport/live_time.hpp"
#include "load/checked_play.hpp"
#include "load/leftovers.hpp"
#include "load/probing.hpp"

namespace foulplay {
namespace {

// A scenario file holds none that is longer.
constexpr Time longest_saved = from_ms(600'000);

BackgroundLoad load_of(const SwarmPlan& plan, Time duration) {
  const auto ms = [](Time time) { return static_cast<int>(std::min(time, longest_saved) / 1000); };
  const Range think = plan.think_ms.value_or(Range{});
  return {plan.most_bots(),
          plan.seats,
          plan.rate,
          plan.in_flight,
          ms(from_ms(static_cast<std::int64_t>(think.low))),
          ms(from_ms(static_cast<std::int64_t>(think.high))),
          ms(plan.churn),
          ms(plan.stay),
          ms(duration)};
}

SwarmPlan plan_of(const BackgroundLoad& load, std::int64_t seed) {
  SwarmPlan plan{.stages = {{"hold", load.ms > 0 ? from_ms(load.ms) : longest_saved, load.bots, load.bots}},
                 .rate = load.rate,
                 .in_flight = load.in_flight,
                 .stay = from_ms(load.stay_ms),
                 .seats = load.seats,
                 .churn = from_ms(load.churn_ms),
                 .seed = seed};
  if (load.most_think_ms > 0)
    plan.think_ms = {static_cast<double>(load.least_think_ms), static_cast<double>(load.most_think_ms)};
  return plan;
}

// Others may have come to the server meanwhile, so a count must rise again with a second swarm.
void take_census(const Profile& profile, const Address& address, const Headcounts& before, const Scenario& again,
                 const SwarmWatch& watch, RunResult& run) {
  if (before.empty()) return;
  const auto left = counts_left_over(profile, address, before);
  auto more = left;
  if (left && !left->empty()) {
    run_swarm(profile, address, plan_of(*again.load, again.seed), {}, {.interrupted = watch.interrupted});
    more = counts_left_over(profile, address, *left);
  }
  // With no test, the rule is inconclusive.
  run.evidence[{"room.leftover"}].tests += more ? std::ssize(before) : 0;
  if (!more) return run.notes.push_back("the server's counts could not be read after the players had left");
  for (const auto& [pointer, count] : *left) {
    const std::string seen = fmt::format("it stayed at {}", count);
    if (!more->contains(pointer)) {
      run.leads.push_back(
          {pointer,
           fmt::format("was {} before the players came, and {} after they had left; a second swarm added nothing",
                       before.at(pointer), count),
           "a swarm"});
      continue;
    }
    run.findings.push_back(
        {.rule = "room.leftover",
         .detail = pointer,
         .expected = fmt::format("{} is back at {} once the players have gone", pointer, before.at(pointer)),
         .seen = fmt::format("{}, and at {} after a second swarm", seen, more->at(pointer)),
         .scenario = again});
  }
}

void judge_again(const Profile& profile, RunResult& run) {
  run.rules.clear();
  run.commands.clear();
  pass_verdicts(run, profile, rules_touched(run), Mode::live, {}, Verdict::inconclusive);
}

// Twice, and after a pause each time, as a server takes a while to come to rest.
bool shows_when_idle(const Profile& profile, const Address& address, const Finding& finding) {
  LiveRunner runner(address, nullptr, {});
  for (int count = 0; count < 2; ++count) {
    if (stopping()) return false;
    std::this_thread::sleep_for(std::chrono::seconds(1));
    if (std::ranges::count(replay(profile, runner, finding.scenario).findings, finding.rule, &Finding::rule) == 0)
      return false;
  }
  return true;
}

void add_probing(const Profile& profile, const Address& address, const SwarmPlan& plan, RunResult probed,
                 RunResult& run) {
  for (const auto& [cell, evidence] : probed.evidence) run.evidence[cell].add(evidence);
  run.notes.insert(run.notes.end(), probed.notes.begin(), probed.notes.end());
  for (const auto& [name, figure] : probed.figures) run.figures[name] = figure;
  for (Finding& finding : probed.findings) {
    if (!shows_when_idle(profile, address, finding)) {
      finding.scenario.load = load_of(plan, 0);
      finding.seen += " (under load, and not on the idle server)";
    }
    std::erase_if(run.findings, [&](const Finding& bots) { return bots.signature() == finding.signature(); });
    run.findings.push_back(std::move(finding));
  }
}

}  // namespace

RunResult run_judged_swarm(const Profile& profile, const Address& address, const SwarmPlan& plan,
                           std::span<const Threshold> thresholds, SwarmWatch watch) {
  // Another shard's players may still be there.
  const bool alone = plan.shards == 1;
  const Headcounts before = alone ? read_headcounts(profile, address) : Headcounts();
  RunResult probed;
  CheckedPlay checked(profile, address);
  if (plan.probes > 0) {
    watch.beside = [&](Signals& signals) {
      try {
        auto playing = std::async(std::launch::async, [&] { checked.play_beside(plan, signals); });
        probed = probe_beside_the_swarm(profile, address, plan, signals);
        playing.get();
      } catch (const std::exception&) {
        probed.notes = {"the probes beside the swarm broke off; `foulplay check` may say why"};
      }
    };
  }
  RunResult run = run_swarm(profile, address, plan, thresholds, watch);
  const bool was_played = run.series.contains("started_at") && !stopping();
  if (was_played && alone && std::ranges::count(plan.stages, "soak", &LoadStage::name) > 0)
    weigh_the_server(profile, address, watch.server, run);
  const Scenario again{.title = "a swarm comes and goes",
                       .seed = plan.seed,
                       .load = load_of(plan, std::min(plan.duration(), from_ms(20'000)))};
  // The same swarm may well show the bots the same again.
  for (Finding& finding : plan.has_attack() ? std::span<Finding>() : run.findings) finding.scenario = again;
  if (was_played) take_census(profile, address, before, again, watch, run);
  add_probing(profile, address, plan, std::move(probed), run);
  checked.conclude(load_of(plan, 0), run);
  judge_again(profile, run);
  return run;
}

RunResult replay_under_load(const Profile& profile, const Address& address, const Scenario& scenario,
                            SwarmWatch watch) {
  // A race is not won every time.
  constexpr int attempts = 5;
  const Headcounts before = scenario.load->ms > 0 ? read_headcounts(profile, address) : Headcounts();
  RunResult run{.job = "replay"};
  CheckedPlay checked(profile, address);
  if (scenario.load->ms == 0) {
    watch.beside = [&](Signals& signals) {
      try {
        LiveRunner runner(address, nullptr, {.deadline = signals.stop});
        if (CheckedPlay::made(scenario)) checked.play_copies(scenario, signals);
        for (int attempt = 0; attempt < attempts && !CheckedPlay::made(scenario) && run.findings.empty() && !stopping();
             ++attempt)
          run = replay(profile, runner, scenario);
      } catch (const std::exception&) {
        run.problem = "the scenario broke off; `foulplay check` may say why";
      }
      signals.stop = std::min<Time>(signals.stop, live_time());
    };
  }
  const RunResult swarm = run_swarm(profile, address, plan_of(*scenario.load, scenario.seed), {}, watch);
  if (scenario.load->ms > 0) {
    gather(run, {.findings = swarm.findings, .evidence = swarm.evidence}, scenario);
    take_census(profile, address, before, scenario, watch, run);
  }
  checked.conclude(*scenario.load, run);
  if (run.rules.empty()) judge_again(profile, run);
  // A pass would say nothing without the load.
  if (run.problem.empty() && run.findings.empty())
    run.problem = swarm.problem.empty() && !swarm.thresholds.empty() ? swarm.thresholds.front().seen : swarm.problem;
  return run;
}

}  // namespace foulplay
