#include "harness/campaign/in_process_match.hpp"

namespace foulplay {

InProcessMatch::InProcessMatch(const Profile& profile, Scenario scenario, std::unique_ptr<Core> core,
                               const MatchOptions& options, std::function<void(const Order&)> observe)
    : scenario_(std::move(scenario)),
      network_(std::move(core)),
      judged_(profile, scenario_, network_, options),
      judges_replay_(options.rules.contains("core.deterministic")) {
  judged_.referee.observer = std::move(observe);
  judged_.play.open_ended = true;
  run();
}

void InProcessMatch::play_on(std::span<const Step> steps) {
  if (is_over()) return;
  scenario_.steps.insert(scenario_.steps.end(), steps.begin(), steps.end());
  run();
}

void InProcessMatch::run() try {
  if (!is_over()) network_.run(judged_);
} catch (const std::exception& error) {
  record_crash(error);
}

void InProcessMatch::record_crash(const std::exception& error) {
  crashed_ = true;
  judged_.referee.record(
      Crash{judged_.play.course().exposure.value_or(Course::Exposure{}).sent, typeid(error).name(), error.what()});
}

PlayResult InProcessMatch::finish() {
  judged_.play.open_ended = false;
  run();
  try {
    const auto difference = judges_replay_ && !crashed_ ? network_.core().replay_difference() : std::nullopt;
    if (difference) judged_.referee.record(Replayed{*difference});
  } catch (const std::exception& error) {
    record_crash(error);
  }
  return judged_.finish();
}

}  // namespace foulplay
