#pragma once

#include <filesystem>

#include "harness/model/result.hpp"

// A campaign on many machines.
namespace foulplay {

// In a shard's --out.
inline constexpr std::string_view shard_corpus_folder = "corpus";

// What a campaign's report says of it, as `series.place`.
struct ShardPlace {
  std::string target;
  int index = 0;
  int count = 1;
  std::string replay_flags;

  json::value to_json() const;
};

// Copies the entries that a corpus lacks. They are named by their content.
void add_entries(const std::filesystem::path& from, const std::filesystem::path& corpus);

struct ShardReport {
  std::filesystem::path folder;
  RunResult run;
};

// Their corpora are added to `corpus`, and the inputs that are no scenarios are copied to `crashes`. Without every
// shard's whole report, the result is partial. Throws UsageError, or std::logic_error for a damaged report.
RunResult merge_campaigns(const std::vector<ShardReport>& shards, const std::filesystem::path& corpus,
                          const std::filesystem::path& crashes);

}  // namespace foulplay
