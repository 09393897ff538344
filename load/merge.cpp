#include "load/merge.hpp"

#include <fmt/core.h>

#include "harness/campaign/verdicts.hpp"
#include "harness/model/files.hpp"
#include "load/figures.hpp"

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
    for (const auto& [name, value] : first.series.at("plan").as_object())
      demand(shard.series.at("plan").at(name) == value, "plan (" + std::string(name) + ')');
    const auto [other, is_new] = files.emplace(shard.series.at("shard").to_number<int>(), file);
    if (!is_new) throw UsageError(fmt::format("{}: it is shard {}, and so is {}", file, other->first, other->second));
  }
  const int count = first.series.at("plan").at("shards").to_number<int>();
  for (int index = 0; index < count; ++index) {
    if (!files.contains(index)) throw UsageError(fmt::format("shard {} of {} is missing", index, count));
  }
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
    for (const ThresholdResult& own : first.thresholds) thresholds.emplace_back(own.text);
  }
  run.series = {{"plan", first.series.at("plan")}, {"played_s", played}, {"server", first.series.at("server")}};
  summarise(tally, thresholds, run);
  if (first.figures.contains("server")) run.figures["server"] = first.figures.at("server");
  return run;
}

}  // namespace foulplay
