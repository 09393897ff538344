#include "harness/campaign/in_process_runner.hpp"

#include "harness/transport/in_process.hpp"

namespace foulplay {
PlayResult InProcessRunner::play_one(const Profile& profile, const Scenario& scenario,
                                     std::function<void(const Order&)> observe) const {
  InProcessNetwork network(make_core_());
  JudgedPlay play(profile, scenario, network, options_);
  play.referee.observer = std::move(observe);
  try {
    network.run(play);
    const auto difference =
        options_.rules.contains("core.deterministic") ? network.core().replay_difference() : std::nullopt;
    if (difference) play.referee.record(Replayed{*difference});
  } catch (const std::exception& error) {
    play.referee.record(
        Crash{play.play.course().exposure.value_or(Course::Exposure{}).sent, typeid(error).name(), error.what()});
  }
  return play.finish();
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
