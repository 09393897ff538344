#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

struct ReviewOptions {
  RuleSet rules;
  std::int64_t seed = 1;
  std::function<void(std::string_view stage, std::size_t done, std::size_t total)> progress;
  Time deadline = never;  // On the live clock.
  bool fail_fast = false;
};

// Plays every probe, and reports the findings that show again on a fresh match.
RunResult review(const Profile& profile, Runner& runner, const ReviewOptions& options);

struct Explored {
  const Profile& profile;                // With what legal play has taught.
  const std::vector<Finding>& findings;  // Without their secrets.
  std::span<const Scenario> batch;       // The last one.
  std::span<const PlayResult> results;
};

// The next batch to play; none, to end.
using NextBatch = std::function<std::vector<Scenario>(const Explored&)>;

// A review with a fuzzer's scenarios in place of the probes. It reports on whatever rules they put to the test.
// It plays until `until`, on the live clock, and has until the options' deadline to confirm what it found.
RunResult explore(const Profile& profile, Runner& runner, const ReviewOptions& options, Time until,
                  const NextBatch& next);

// Plays one scenario, and reports on whatever rules it put to the test.
RunResult replay(const Profile& profile, Runner& runner, const Scenario& scenario);

}  // namespace foulplay
