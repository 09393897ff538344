#pragma once

#include <filesystem>

#include "fuzz/campaign/journal.hpp"

namespace foulplay {

struct CampaignPlan {
  std::string target;
  std::string flaw;
  std::int64_t time_ms = 0;
  std::int64_t seed = 1;
  std::function<void(const Journal&, std::int64_t elapsed_ms)> progress;
};

// Runs a fuzz program until the time is up, starting it again after each crash.
RunResult run_campaign(const Profile& profile, const CampaignPlan& plan);

}  // namespace foulplay
