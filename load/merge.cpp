#include "load/merge.hpp"

#include <fmt/format.h>

#include "harness/campaign/verdicts.hpp"
#include "harness/model/files.hpp"
#include "load/figures.hpp"
#include "load/shortfall.hpp"

namespace foulplay {
namespace {

void check_that_they_belong(const std::vector<std::pair<std::string, RunResult>>& shards) {
  const auto& [first_file, first] = shards.front();
  std::map<std::int64_t, std::string> files;
  for (const auto& [file, shard] : shards) {
    if (shard.job != "load" || !shard.series.contains("tally") || !shard.series.contains("shard"))
      throw UsageError(file + ": it is not the report of one load run");
    const auto demand = [&](bool agrees, std::string_view what) {
      if (!agrees) throw UsageError(fmt::format("{}: its {} differs from that of {}", file, what, first_file));
    };
    demand(shard.profile == first.profile && shard.commands == first.commands, "profile");
    demand(shard.server == first.server, "server");
    demand(shard.seed == first.seed, "seed");
    const json::object& plan = shard.series.at("plan").as_object();
    for (const auto& [name, value] : first.series.at("plan").as_object())
      demand(plan.contains(name) && plan.at(name) == value, "plan (" + std::string(name) + ')');
    demand(plan.size() == first.series.at("plan").as_object().size(), "plan");
    const auto [other, is_new] = files.emplace(shard.series.at("shard").to_number<int>(), file);
    if (!is_new) throw UsageError(fmt::format("{}: it is shard {}, and so is {}", file, other->first, other->second));
  }
}

// Then the server never had the whole load at once. Empty if it had.
std::string who_was_not_there(const std::vector<std::pair<std::string, RunResult>>& shards) {
  const int count = shards.front().second.series.at("plan").at("shards").to_number<int>();
  std::set<int> present;
  std::map<double, int> starts;
  double played = 0;
  for (const auto& [file, shard] : shards) {
    const int index = *present.insert(shard.series.at("shard").to_number<int>()).first;
    if (const json::value* start = shard.series.if_contains("started_at")) starts[start->to_number<double>()] = index;
    played = std::max(played, shard.series.at("played_s").to_number<double>());
  }
  for (int index = 0; index < count; ++index) {
    if (!present.contains(index))
      return fmt::format(
          "shard {} of {} is missing{}", index, count,
          count - std::ssize(present) > 1 ? fmt::format(", and so are {} more", count - std::ssize(present) - 1) : "");
  }
  const double late = starts.empty() ? 0 : starts.rbegin()->first - starts.begin()->first;
  if (late <= std::max(1.0, played / 20)) return "";
  return fmt::format(
      "shard {} began {:.1f} s after shard {}; give all shards one --start-at, with time to join before it",
      starts.rbegin()->second, late, starts.begin()->second);
}

}  // namespace

RunResult merge_shards(const std::vector<std::pair<std::string, RunResult>>& shards,
                       std::vector<Threshold> thresholds) {
  check_that_they_belong(shards);
  const RunResult& first = shards.front().second;
  RunResult run{.job = "load",
                .profile = first.profile,
                .profile_file = first.profile_file,
                .server = first.server,
                .seed = first.seed,
                .commands = first.commands};
  if (const std::string absence = who_was_not_there(shards); !absence.empty()) run.cut_short(absence);
  Tally tally;
  double played = 0;
  std::map<Rule, RuleResult> rules;
  for (const auto& [file, shard] : shards) {
    tally.add(Tally::from_json(shard.series.at("tally")));
    gather(run, {.findings = shard.findings, .evidence = shard.evidence}, {});
    played = std::max(played, shard.series.at("played_s").to_number<double>());
    run.seconds = std::max(run.seconds, shard.seconds);
    const std::string name = "shard " + text_of(shard.series.at("shard")) + ": ";
    if (run.problem.empty() && !shard.problem.empty()) run.problem = name + shard.problem;
    run.partial |= shard.partial;
    for (const std::string& note : shard.notes) run.notes.push_back(name + note);
    for (const RuleResult& rule : shard.rules) {
      const auto [known, is_new] = rules.emplace(rule.rule, rule);
      known->second.tests += is_new ? 0 : rule.tests;
      if (rule.verdict == Verdict::violated) known->second.verdict = rule.verdict;
    }
  }
  for (const auto& [id, rule] : rules) run.rules.push_back(rule);
  if (thresholds.empty()) {
    for (const ThresholdResult& own : first.thresholds) {
      if (own.text != load_applied) thresholds.emplace_back(own.text);
    }
  }
  run.series = {{"plan", first.series.at("plan")}, {"played_s", played}, {"server", first.series.at("server")}};
  summarise(tally, thresholds, run);
  if (first.figures.contains("server")) run.figures["server"] = first.figures.at("server");
  return run;
}

}  // namespace foulplay
