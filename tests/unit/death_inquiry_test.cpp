#include "harness/campaign/death_inquiry.hpp"

#include <gmock/gmock.h>

namespace {

using namespace foulplay;

// It dies of the trial "fatal". Once it has died of that more than so many times, the run's time is up.
struct FrailServer : Runner {
  std::vector<PlayResult> play(const Profile& /*profile*/, std::span<const Scenario> scenarios,
                               const Batch& /*batch*/) override {
    std::vector<PlayResult> results(scenarios.size());
    for (std::size_t index = 0; index < scenarios.size(); ++index) {
      results[index].cut_short = deaths_left < 0 && !is_down;
      is_down |= !results[index].cut_short && std::ranges::count(scenarios[index].steps, "fatal", &Step::name) > 0;
      results[index].lost_server = is_down;
    }
    return results;
  }
  bool restart() override {
    deaths_left -= std::exchange(is_down, false) ? 1 : 0;
    return true;
  }
  Mode mode() const override { return Mode::live; }

  int deaths_left = 0;
  bool is_down = false;
};

Finding death_traced_with(int deaths) {
  FrailServer server;
  server.deaths_left = deaths;
  DeathInquiry::Suspect suspect;
  for (const char* name : {"first", "fatal", "third", "last"})
    suspect.scenario.steps.push_back({.action = Action::trial, .name = name});
  suspect.course.reached = 3;
  return DeathInquiry(server, [&](std::span<const Scenario> some) { return server.play({}, some, {}); })
      .trace({suspect}, 0, false)
      .death;
}

TEST(DeathInquiry, BlamesAStepOnlyIfItHadTimeToSingleItOut) {
  EXPECT_EQ(death_traced_with(100).sent, "(trial) fatal");
  EXPECT_EQ(death_traced_with(0).sent, "(one of 4 steps)");
}

}  // namespace
