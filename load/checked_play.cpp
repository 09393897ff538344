#include "load/checked_play.hpp"

#include <fmt/core.h>

#include <thread>

#include "harness/campaign/live_runner.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/generate/script.hpp"
#include "harness/model/stop.hpp"
#include "harness/transport/live_time.hpp"

namespace foulplay {
namespace {

constexpr std::size_t checked_at_once = 4;

// A round is sure to be whole only where answers have numbers. Elsewhere a busy server's may trail the checkpoint, so
// only the audit counts.
RuleSet rules_for_checked_play(const Profile& profile) {
  if (!profile.reply.numbered()) return {"economy.conserved"};
  return {"command.effect", "economy.conserved", "economy.ledger", "refusal.inert", "state.unexplained"};
}

Scenario ordinary_play(const Profile& profile, const Kind& kind, std::int64_t seed, Dice& dice) {
  constexpr int rounds = 16;
  const int commands = static_cast<int>(profile.commands.size());
  // Half of the time, as they are what can be made or lost.
  const auto pick_priced = [&] {
    int pick = kind.pick(dice);
    for (int tries = dice.one_in(2) ? 30 : 0; tries > 0 && pick < commands; --tries, pick = kind.pick(dice)) {
      const Command& command = profile.commands[pick];
      if (!command.costs.empty() || !command.gains.empty() || !command.flows.empty()) break;
    }
    return pick;
  };
  Scenario scenario{.title = std::string(CheckedPlay::title), .players = profile.players, .seed = seed};
  for (int round = 0; round < rounds; ++round) {
    const int pick = pick_priced();
    if (pick >= commands) continue;
    const Command& command = profile.commands[pick];
    const Step step = send(
        command.is_conditional() || dice.one_in(2) ? Call{command.name} : random_legal_call(profile, command, dice),
        dice.below(2));
    scenario.steps.insert(scenario.steps.end(), {step, wait(std::max(200 - profile.quiet / 1000, Time{1})), check()});
  }
  return scenario;
}

}  // namespace

void CheckedPlay::play(std::span<const Scenario> scenarios, Time deadline) {
  LiveRunner runner(address_, nullptr, {.rules = rules_for_checked_play(profile_), .deadline = deadline});
  const std::vector<PlayResult> results = runner.play(profile_, scenarios, {});
  ++batches_;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const PlayResult& result = results[index];
    if (!result.played || !result.broke_off.empty()) continue;
    ++played_;
    gather(seen_, {.evidence = result.evidence}, {});
    RunResult found;
    gather(found, result, scenarios[index]);
    found.redact(result.secrets);
    for (const Rule rule : rules_for_checked_play(profile_)) {
      const auto finding = std::ranges::find(found.findings, rule, &Finding::rule);
      if (finding == found.findings.end()) continue;
      Sightings& sightings = sightings_[rule];
      if (sightings.findings.size() < 100) sightings.findings.push_back(*finding);
      sightings.batches.insert(batches_);
    }
  }
}

void CheckedPlay::play_beside(const SwarmPlan& plan, const Signals& signals) {
  const auto applies = [this](Rule rule) { return why_not_applicable(rule, profile_, Mode::live).empty(); };
  if (std::ranges::none_of(rules_for_checked_play(profile_), applies)) return;
  const std::vector<Kind> kinds = kinds_of(profile_, std::nullopt);
  Dice dice(plan.seed);
  while (live_time() + from_ms(2000) < signals.stop && !stopping()) {
    std::vector<Scenario> scenarios;
    while (scenarios.size() < checked_at_once)
      scenarios.push_back(ordinary_play(profile_, dice.pick(kinds), plan.seed, dice));
    play(scenarios, signals.stop);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

void CheckedPlay::play_copies(const Scenario& scenario, const Signals& signals) {
  constexpr int most_rounds = 5;
  const auto is_enough = [](const auto& entry) { return entry.second.recur(); };
  for (int round = 0; round < most_rounds && std::ranges::none_of(sightings_, is_enough) && !stopping(); ++round)
    play(std::vector(checked_at_once, scenario), signals.stop);
}

bool CheckedPlay::stay_away_when_idle(const Sightings& sightings) const {
  constexpr int most_batches = 40;
  const int batches = 1 + 2 * batches_ / static_cast<int>(sightings.batches.size());
  if (batches > most_batches || stopping()) return false;
  std::this_thread::sleep_for(std::chrono::seconds(2));
  CheckedPlay idle(profile_, address_);
  for (std::size_t nth = 0; idle.batches_ < batches && idle.sightings_.empty() && !stopping();) {
    std::vector<Scenario> controls;
    while (controls.size() < checked_at_once)
      controls.push_back(sightings.findings[nth++ % sightings.findings.size()].scenario);
    idle.play(controls, live_time() + from_ms(60'000));
  }
  return idle.sightings_.empty() && idle.played_ == batches * static_cast<int>(checked_at_once);
}

void CheckedPlay::conclude(const BackgroundLoad& load, RunResult& run) const {
  for (const auto& [cell, evidence] : seen_.evidence) {
    // What has been seen broken does not hold, whatever comes of it.
    if (rules_for_checked_play(profile_).contains(cell.rule) && !sightings_.contains(cell.rule))
      run.evidence[cell].add(evidence);
  }
  for (const auto& [rule, sightings] : sightings_) {
    Finding finding = sightings.findings.front();
    const std::string how_often = fmt::format("in {} of {} matches under load", sightings.findings.size(), played_);
    if (!sightings.recur() || !stay_away_when_idle(sightings)) {
      run.leads.push_back(
          {finding.command.empty() ? "a match" : finding.command,
           fmt::format("seemed to break {} {}{}: {}", rule, how_often,
                       sightings.recur() ? ", but the load was not shown to be the cause, so try a review" : "",
                       finding.seen),
           finding.sent, finding.scenario.title});
      continue;
    }
    // Which command it falls on is chance.
    finding.command.clear();
    finding.detail = "under load";
    finding.seen += fmt::format(" ({}, and in none on the idle server)", how_often);
    finding.scenario.load = load;
    run.findings.push_back(std::move(finding));
  }
}

}  // namespace foulplay
