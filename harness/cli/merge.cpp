#include "load/merge.hpp"

#include "fuzz/campaign/shards.hpp"
#include "harness/campaign/causes.hpp"
#include "harness/cli/output.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/model/files.hpp"
#include "reports/report.hpp"

namespace foulplay {

namespace {

namespace fs = std::filesystem;

RunResult merge_fuzzing(const std::vector<std::pair<std::string, RunResult>>& reports, const MergeFlags& flags) {
  if (!flags.thresholds.empty()) throw UsageError("--threshold is for the shards of a load run");
  std::vector<ShardReport> shards;
  shards.reserve(reports.size());
  for (const auto& [path, run] : reports)
    shards.push_back({fs::is_directory(path) ? fs::path(path) : fs::path(path).parent_path(), run});
  const fs::path out = flags.out;
  return merge_campaigns(shards, flags.corpus.empty() ? out / shard_corpus_folder : fs::path(flags.corpus),
                         out / "findings");
}

}  // namespace

ExitCode run_merge(const MergeFlags& flags) {
  std::vector<std::pair<std::string, RunResult>> shards;
  for (const std::string& given : flags.reports) {
    std::set<fs::path> paths;
    std::error_code not_a_folder;
    for (const auto& entry : fs::directory_iterator(given, not_a_folder)) {
      if (entry.path().filename().string().starts_with("shard-") && fs::exists(entry.path() / "report.json"))
        paths.insert(entry.path());
    }
    if (paths.empty()) paths.insert(given);
    for (const fs::path& path : paths) {
      if (fs::equivalent(fs::is_directory(path) ? path : fs::absolute(path).parent_path(), flags.out, not_a_folder) &&
          (fs::is_directory(path) || path.filename() == "report.json"))
        throw UsageError("--out: the merged report would replace the shard " + path.string());
      shards.emplace_back(path, read_report(path));
    }
  }
  try {
    RunResult run = shards.front().second.job == "fuzz"
                        ? merge_fuzzing(shards, flags)
                        : merge_shards(shards, {flags.thresholds.begin(), flags.thresholds.end()});
    group_by_cause(run);
    Output output(flags.out);
    output.save_findings(run, run.profile);
    return output.publish(run);
  } catch (const std::logic_error&) {
    throw UsageError("a shard's report is damaged: its `series` lack a key, or have one of the wrong type");
  }
}

}  // namespace foulplay
