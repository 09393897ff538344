#include <fmt/core.h>

#include "harness/campaign/assessment.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/transport/live_time.hpp"

namespace foulplay {

RunResult explore(const Profile& profile, Runner& runner, const ReviewOptions& options, Time until,
                  const NextBatch& next) {
  // However little time the twins have left.
  constexpr Time least_time = from_ms(2000);
  Assessment assessment("fuzz", profile, runner, options);
  const bool fouls_prove = assessment.begin();
  until = std::max(until, live_time() + least_time);
  std::vector<Scenario> batch;
  std::vector<PlayResult> results;
  while (fouls_prove && !(batch = next({assessment.profile(), assessment.findings_so_far(), batch, results})).empty() &&
         !assessment.server_is_gone() && live_time() < until) {
    results = assessment.play("", batch, until, Batch::Setting::together);
    assessment.confirm();
  }
  // A fuzzer makes millions of timings, and one that never comes back is no ground for failing a night's run.
  for (const auto& [rule, fluke] : std::exchange(assessment.flukes, {}))
    assessment.run.notes.push_back(fmt::format("{}: {}", rule, fluke));
  RuleSet reported = rules_touched(assessment.run);
  for (const auto& [rule, doubt] : assessment.doubts) reported.insert(rule);
  return assessment.conclude(reported);
}

}  // namespace foulplay
