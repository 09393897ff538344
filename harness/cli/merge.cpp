#include "load/merge.hpp"

#include "harness/campaign/causes.hpp"
#include "harness/cli/output.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/model/files.hpp"
#include "reports/report.hpp"

namespace foulplay {

ExitCode run_merge(const MergeFlags& flags) {
  namespace fs = std::filesystem;
  std::vector<std::pair<std::string, RunResult>> shards;
  for (const std::string& given : flags.reports) {
    std::set<fs::path> paths;
    std::error_code not_a_folder;
    for (const auto& entry : fs::directory_iterator(given, not_a_folder)) {
      if (entry.is_directory() && entry.path().filename().string().starts_with("shard-")) paths.insert(entry.path());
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
    RunResult run = merge_shards(shards, {flags.thresholds.begin(), flags.thresholds.end()});
    group_by_cause(run);
    return Output(flags.out).publish(run);
  } catch (const std::logic_error&) {
    throw UsageError("a shard's report is damaged: its `series` lack a key, or have one of the wrong type");
  }
}

}  // namespace foulplay
