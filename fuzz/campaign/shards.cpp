#include "fuzz/campaign/shards.hpp"

#include <fmt/format.h>

#include "fuzz/campaign/program.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/generate/shrink.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/scenario_file.hpp"

namespace foulplay {
namespace {

namespace fs = std::filesystem;

ShardPlace place_of(const ShardReport& shard) {
  if (shard.run.job != "fuzz" || !shard.run.series.contains("place"))
    throw UsageError(shard.folder.string() + ": it is not the report of one fuzz campaign");
  const json::value& place = shard.run.series.at("place");
  // The target names a folder of ours.
  const std::string target = fs::path(text_of(place.at("target"))).filename();
  if (target.empty() || target.starts_with('.')) throw std::invalid_argument("target");
  return {target, place.at("index").to_number<std::uint16_t>(),
          std::clamp(place.at("count").to_number<int>(), 1, 99'999), text_of(place.at("replay_flags"))};
}

// Returns the numbers of those that are missing.
std::vector<int> check_that_campaigns_belong(const std::vector<ShardReport>& shards) {
  const ShardReport& first = shards.front();
  const ShardPlace usual = place_of(first);
  std::map<int, fs::path> folders;
  for (const ShardReport& shard : shards) {
    const ShardPlace place = place_of(shard);
    const auto demand = [&](bool agrees, std::string_view what) {
      if (!agrees)
        throw UsageError(
            fmt::format("{}: its {} differs from that of {}", shard.folder.string(), what, first.folder.string()));
    };
    // One that was killed lists no commands.
    const bool can_compare = !shard.run.commands.empty() && !first.run.commands.empty();
    demand(shard.run.profile == first.run.profile && (!can_compare || shard.run.commands == first.run.commands),
           "profile");
    demand(usual.count == 1 || shard.run.seed == first.run.seed, "seed");
    demand(place.target == usual.target, "target");
    demand(place.count == usual.count, "number of shards");
    if (const auto [other, is_new] = folders.emplace(place.index, shard.folder); !is_new && place.count > 1)
      throw UsageError(
          fmt::format("{}: it is shard {}, and so is {}", shard.folder.string(), place.index, other->second.string()));
  }
  std::vector<int> missing;
  for (int index = 0; index < usual.count; ++index) {
    if (!folders.contains(index)) missing.push_back(index);
  }
  return missing;
}

// The shard's folder may have been moved, so its files are looked for there. Of two alike, the shorter is kept.
void add_findings(const ShardReport& shard, const fs::path& crashes, std::vector<Finding>& findings) {
  for (Finding finding : shard.run.findings) {
    const fs::path file = shard.folder / "findings" / fs::path(std::exchange(finding.file, {})).filename();
    finding.cause.clear();
    if (file.extension() == ".toml") {
      finding.scenario = load_scenario(file, nullptr).scenario;
    } else {
      write_file(finding.file = crashes / file.filename(), read_file(file, max_fuzz_file_bytes));
    }
    const auto rank = [](const Finding& each) { return std::pair(!each.reproducible, weight(each.scenario)); };
    if (const auto known = std::ranges::find(findings, finding.signature(), &Finding::signature);
        known == findings.end()) {
      findings.push_back(std::move(finding));
    } else if (rank(finding) < rank(*known)) {
      *known = std::move(finding);
    }
  }
}

// A shard that had no chance to test a rule takes nothing from one that had.
void add_verdict(const RuleResult& added, std::map<Rule, RuleResult>& rules) {
  const auto weight_of = [](const RuleResult& rule) {
    if (rule.verdict == Verdict::violated) return 4;
    if (rule.verdict == Verdict::inconclusive) return rule.reason == untested_reason ? 1 : 3;
    return rule.verdict == Verdict::held ? 2 : 0;
  };
  const auto [known, is_new] = rules.emplace(added.rule, added);
  const std::int64_t tests = known->second.tests + (is_new ? 0 : added.tests);
  if (weight_of(added) > weight_of(known->second)) known->second = added;
  known->second.tests = tests;
}

double figure_of(const RunResult& run, std::string_view name) {
  return run.figures.contains(name) ? run.figures.at(name).to_number<double>() : 0;
}

}  // namespace

json::value ShardPlace::to_json() const {
  return {{"target", target}, {"index", index}, {"count", count}, {"replay_flags", replay_flags}};
}

void add_entries(const fs::path& from, const fs::path& corpus) {
  fs::create_directories(corpus);
  std::error_code has_none;
  for (const auto& entry : fs::directory_iterator(from, has_none)) {
    const fs::path name = entry.path().filename();
    if (!fs::is_regular_file(entry.symlink_status()) || name.extension() == ".part" || fs::exists(corpus / name))
      continue;
    try {
      write_file(corpus / name, read_file(entry.path(), max_fuzz_file_bytes));
    } catch (const UsageError&) {
      // Another shard may have been writing the same.
      if (!fs::exists(corpus / name)) throw;
    }
  }
}

RunResult merge_campaigns(const std::vector<ShardReport>& shards, const fs::path& corpus, const fs::path& crashes) {
  const std::vector<int> missing = check_that_campaigns_belong(shards);
  const RunResult& first = shards.front().run;
  const ShardPlace usual = place_of(shards.front());
  RunResult run{.job = "fuzz",
                .profile = first.profile,
                .profile_file = first.profile_file,
                .replay_flags = usual.replay_flags,
                .seed = first.seed};
  if (!missing.empty()) run.cut_short(fmt::format("shard {} of {} is missing", missing.front(), usual.count));
  std::map<Rule, RuleResult> rules;
  double executions = 0;
  double seconds = 0;
  for (const ShardReport& shard : shards) {
    const RunResult& own = shard.run;
    add_findings(shard, crashes, run.findings);
    add_entries(shard.folder / shard_corpus_folder / usual.target, corpus / usual.target);
    gather(run, {.evidence = own.evidence}, {});
    for (const Lead& lead : own.leads) gather(run, {.leads = {lead}}, {lead.probe});
    for (const RuleResult& rule : own.rules) add_verdict(rule, rules);
    const std::string name = fmt::format("shard {}: ", place_of(shard).index);
    for (const std::string& note : own.notes) run.notes.push_back(name + note);
    if (!own.problem.empty()) (run.problem.empty() ? run.problem : run.notes.emplace_back()) = name + own.problem;
    run.partial |= own.partial;
    if (run.commands.empty()) std::tie(run.commands, run.server) = std::tie(own.commands, own.server);
    run.seconds = std::max(run.seconds, own.seconds);
    executions += figure_of(own, "executions");
    seconds = std::max(seconds, figure_of(own, "seconds_of_fuzzing"));
  }
  for (const Finding& finding : run.findings) add_verdict({finding.rule, Verdict::violated}, rules);
  for (const auto& [id, rule] : rules) run.rules.push_back(rule);
  std::ranges::sort(run.findings, {}, &Finding::signature);
  run.figures = {{"target", usual.target},
                 {"shards", shards.size()},
                 {"seconds_of_fuzzing", seconds},
                 {"executions", json_number(executions)},
                 {"executions_a_second", seconds > 0 ? executions / seconds : 0},
                 {"corpus_entries", std::distance(fs::directory_iterator(corpus / usual.target), {})}};
  return run;
}

}  // namespace foulplay
