#include "harness/campaign/in_process_runner.hpp"

#include "harness/campaign/in_process_match.hpp"

namespace foulplay {

PlayResult InProcessRunner::play_one(const Profile& profile, const Scenario& scenario,
                                     std::function<void(const Order&)> observe) const {
  return InProcessMatch(profile, scenario, make_core_(), options_, std::move(observe)).finish();
}

std::vector<PlayResult> InProcessRunner::play(const Profile& profile, std::span<const Scenario> scenarios,
                                              const Batch& batch) {
  std::vector<PlayResult> results;
  for (const Scenario& scenario : scenarios) {
    results.push_back(play_one(profile, scenario));
    if (batch.progress) batch.progress(results.back());
  }
  return results;
}

}  // namespace foulplay
