#pragma once

#include <filesystem>

#include "harness/model/result.hpp"

namespace foulplay {

struct CampaignPlan {
  std::string target;
  std::string flaw;
  std::int64_t time_ms = 0;
  Time deadline = never;  // Live: for confirming the last findings too.
  std::int64_t seed = 1;
  int shard = 0;
  int shards = 1;
  int jobs = 1;
  bool fresh = false;
  std::optional<Rule> until;
  int runs = 0;                   // Live: the most scenarios to play; or 0, for no limit.
  std::filesystem::path corpus;   // Empty, to keep none.
  std::filesystem::path crashes;  // For inputs that are not scenarios.

  std::filesystem::path coverage;  // For its details. Empty, to measure none.
  // Called a few times a second with what has been found so far. Returns whether to go on.
  std::function<bool(const std::vector<Finding>& so_far, std::int64_t elapsed_ms)> watch;
};

// Runs a fuzz program until the time is up, starting it again after each crash.
RunResult run_campaign(const Profile& profile, const CampaignPlan& plan);

// Fuzzes over sockets, with the same mutator and oracles.
RunResult run_live_campaign(const Profile& profile, Runner& runner, const CampaignPlan& plan);

}  // namespace foulplay
