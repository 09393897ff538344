#include "harness/campaign/live_runner.hpp"

#include "harness/transport/live.hpp"

namespace foulplay {

std::vector<PlayResult> LiveRunner::play(const Profile& profile, std::span<const Scenario> scenarios,
                                         const Progress& progress) {
  std::vector<PlayResult> results(scenarios.size());
  Turnstile turnstile;
  LiveDriver driver(address_);
  std::size_t next = 0;
  bool lost_server = false;
  std::function<void()> launch = [&] {
    if (next == scenarios.size() || lost_server) return;
    const std::size_t index = next++;
    driver.add(
        [&](Network& network) {
          return std::make_unique<JudgedPlay>(profile, scenarios[index], network, options_,
                                              own_ != nullptr ? nullptr : &turnstile);
        },
        [&, index](Actor& actor) {
          results[index] = static_cast<JudgedPlay&>(actor).finish();
          lost_server |= results[index].lost_server;
          if (progress) progress(results[index]);
          launch();
        });
  };
  for (int lane = 0; lane < profile.parallel; ++lane) launch();
  driver.run();
  return results;
}

bool LiveRunner::restart() {
  if (own_ == nullptr) return false;
  own_->restart();
  address_ = own_->address();
  return true;
}

}  // namespace foulplay
