#include "harness/trial/catalogue.hpp"

#include <charconv>

namespace foulplay {

const std::vector<Trial>& fixed_trials() {
  static const std::vector<Trial> trials = [] {
    std::vector<Trial> all;
    for (const auto some : {frame_trials, message_trials, handshake_trials, deflate_trials, trials_before_the_upgrade,
                            trials_after_the_upgrade})
      std::ranges::move(some(), std::back_inserter(all));
    return all;
  }();
  return trials;
}

std::optional<Trial> trial_named(std::string_view name, const Profile& profile, std::string_view command) {
  constexpr std::size_t most_bytes = std::size_t{64} << 20U;
  const std::vector<Trial>& fixed = fixed_trials();
  if (const auto found = std::ranges::find(fixed, name, &Trial::name); found != fixed.end()) return *found;
  if (auto strain = strain_trial(name)) return strain;
  std::size_t bytes = 0;
  const std::string_view rest(std::from_chars(name.begin(), name.end(), bytes).ptr, name.end());
  if (bytes > 0 && bytes <= most_bytes) {
    if (rest == " bytes in a compressed message") return inflating_trial(bytes, command, profile.dialect.binary());
    if (rest == " bytes in a message" || rest == " bytes in a fragment")
      return size_trial(bytes, rest.ends_with("message"));
  }
  for (Trial& trial : limit_trials(profile, command)) {
    if (trial.name == name) return std::move(trial);
  }
  return std::nullopt;
}

}  // namespace foulplay
