#include "harness/campaign/weighing.hpp"

#include <gmock/gmock.h>

#include "harness/campaign/controlled_runner.hpp"
#include "harness/generate/script.hpp"

namespace {

using namespace foulplay;

Finding ten_gold_too_many(std::size_t step) {
  return {.rule = "economy.ledger",
          .command = "sell",
          .step = step,
          .scenario = {.steps = {send(Call{"sell"}), check()}},
          .harm = {"gold"},
          .tentative = true,
          .excess = 10,
          .lasted = from_ms(300)};
}

// Each replay shows the finding, with an instalment in as many idle rounds as the next number says, or lacks it.
struct IncomeRunner : Runner {
  static constexpr int lacks_it = -1;
  static constexpr int covers_it = -2;  // With an instalment in its own round.

  std::vector<PlayResult> play(const Profile&, std::span<const Scenario> scenarios, const Batch&) override {
    const int instalments = script[replays++ % script.size()];
    PlayResult result;
    if (instalments == covers_it) result.motion["gold"][replayed.step] = instalment;
    if (instalments >= 0) result.findings.push_back(replayed);
    for (int nth = 0; nth < instalments; ++nth)
      result.motion["gold"][scenarios[0].steps.size() - 1 - std::size_t{2} * nth] = instalment;
    return {result};
  }
  bool restart() override { return false; }
  Mode mode() const override { return Mode::live; }

  Weighed weigh(std::vector<int> instalments) {
    script = std::move(instalments);
    replays = 0;
    return weigh_against_drift({&finding, 1}, Profile(), *this);
  }
  bool stands(std::vector<int> instalments) { return !weigh(std::move(instalments)).standing.empty(); }

  Finding finding = ten_gold_too_many(1);
  Finding replayed = ten_gold_too_many(3);  // After the delay's two steps and the send.
  double instalment = 10;
  std::vector<int> script;
  std::size_t replays = 0;
};

TEST(Weighing, ASurplusStandsAfterFourReplaysWithQuietIdleRounds) {
  IncomeRunner runner;
  EXPECT_TRUE(runner.stands({0}));
  EXPECT_EQ(runner.replays, 4);
}

TEST(Weighing, AnInstalmentInAnIdleRoundCallsForMoreReplaysAndNoAcquittal) {
  IncomeRunner runner;
  EXPECT_TRUE(runner.stands({1, 0}));
  EXPECT_GT(runner.replays, 4);
  EXPECT_TRUE(runner.stands({1}));
}

TEST(Weighing, AnIncomeThatMostIdleRoundsBringIsNoFindingUnlessItIsFarSmaller) {
  IncomeRunner runner;
  EXPECT_FALSE(runner.stands({2}));
  EXPECT_FALSE(runner.stands({3}));
  EXPECT_EQ(runner.replays, 2);
  runner.instalment = 4;
  EXPECT_TRUE(runner.stands({3}));
}

TEST(Weighing, ASurplusInEveryReplayIsUndecidedIfHalfTheIdleRoundsMatchIt) {
  IncomeRunner runner;
  EXPECT_THAT(runner.weigh({1, 2}).undecided, testing::ElementsAre(0));
  EXPECT_FALSE(runner.stands({1, 2}));
  for (const int decided : {0, 3, IncomeRunner::lacks_it, IncomeRunner::covers_it})
    EXPECT_THAT(runner.weigh({decided}).undecided, testing::IsEmpty()) << decided;
}

TEST(Weighing, AnUndecidedSurplusIsNoFindingAndLeavesItsRuleInDoubt) {
  struct FirstPlayRunner : IncomeRunner {
    std::vector<PlayResult> play(const Profile& profile, std::span<const Scenario> scenarios,
                                 const Batch& batch) override {
      if (scenarios.empty()) return {};
      if (scenarios[0] == finding.scenario) return {{.findings = {finding}}};
      return IncomeRunner::play(profile, scenarios, batch);
    }
  } runner;
  runner.script = {1, 2};
  Profile profile;
  profile.state.drifts = {"gold"};
  ControlledRunner controlled(runner);
  EXPECT_THAT(controlled.play(profile, {&runner.finding.scenario, 1}, {}).front().findings, testing::IsEmpty());
  EXPECT_THAT(controlled.doubts(), testing::ElementsAre(testing::Pair("economy.ledger", testing::HasSubstr("`gold`"))));
}

TEST(Weighing, ASurplusThatOneReplayLacksIsNoFinding) {
  EXPECT_FALSE(IncomeRunner().stands({0, 0, 0, IncomeRunner::lacks_it}));
}

TEST(Weighing, AReplayInWhichAnInstalmentCoversTheSurplusDoesNotCount) {
  IncomeRunner runner;
  EXPECT_TRUE(runner.stands({0, IncomeRunner::covers_it, 0, 0, 0}));
  EXPECT_EQ(runner.replays, 5);
  EXPECT_FALSE(runner.stands({IncomeRunner::covers_it}));
}

TEST(Weighing, ASurplusThatComesInAnotherRoundOrTurnIsNoFinding) {
  IncomeRunner runner;
  runner.replayed.step = 1;
  EXPECT_FALSE(runner.stands({0}));
  runner.replayed.step = 3;
  runner.replayed.turn = 7;
  EXPECT_FALSE(runner.stands({0}));
}

TEST(Weighing, AReplayWhoseRoundOutlastsTheIdleOnesDoesNotCount) {
  IncomeRunner runner;
  runner.replayed.lasted = from_ms(1000);
  EXPECT_TRUE(runner.stands({0}));
  EXPECT_EQ(runner.replays, 5);
}

TEST(Weighing, AChangeWithinTheBooksIsNoFinding) {
  IncomeRunner runner;
  runner.replayed.excess = 0;
  EXPECT_FALSE(runner.stands({0}));
}

}  // namespace
