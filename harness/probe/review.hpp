#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

struct ReviewOptions {
  RuleSet rules;
  std::int64_t seed = 1;
  std::function<void(std::string_view stage, std::size_t done, std::size_t total)> progress;
};

// Plays every probe, and reports the findings that show again on a fresh match.
RunResult review(Profile profile, Runner& runner, const ReviewOptions& options);

// Plays one scenario, and reports on whatever rules it put to the test.
RunResult replay(const Profile& profile, Runner& runner, const Scenario& scenario);

}  // namespace foulplay
