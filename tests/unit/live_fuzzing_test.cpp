// How the live fuzzer strings mutants together, hurries them, and clears the innocent in a long match.
#include <gmock/gmock.h>

#include "harness/campaign/exoneration.hpp"
#include "harness/campaign/hasty_runner.hpp"
#include "harness/campaign/live_corpus.hpp"
#include "harness/campaign/probe_queue.hpp"
#include "harness/profile/load.hpp"

namespace {

using namespace foulplay;

const Profile& holdfast() {
  static const Profile profile = parse_profile(shipped_profile_text("holdfast.toml"), "holdfast.toml");
  return profile;
}

bool is_hurried(const Scenario& scenario) { return std::ranges::any_of(scenario.steps, &Step::rush); }

PlayResult ended_well() {
  PlayResult result;
  result.played = true;
  result.seated_at = 1;
  return result;
}

TEST(ProbeQueue, GivesWhatMayKillTheServerEveryThirdHelping) {
  std::vector<Probe> deadly = derive_probes(holdfast(), every_rule(), Mode::live);
  std::erase_if(deadly, std::not_fn(&Probe::deadly));
  const auto is_deadly = [&](const Scenario& each) { return std::ranges::count(deadly, each, &Probe::scenario) > 0; };
  ProbeQueue queue(holdfast(), 0, 1);
  for (const bool expected : {false, false, true, false, false, true})
    EXPECT_EQ(std::ranges::count_if(queue.take(5), is_deadly), expected ? 5 : 0);
}

TEST(ProbeQueue, ShardsBetweenThemPlayEveryProbe) {
  std::size_t taken = 0;
  for (const int shard : {0, 1, 2}) {
    ProbeQueue queue(holdfast(), shard, 3);
    while (const std::size_t count = queue.take(7).size()) taken += count;
  }
  EXPECT_GT(taken, 100);
  EXPECT_EQ(taken, ProbeQueue(holdfast(), 0, 1).total());
}

TEST(LiveCorpus, KeepsOnlyTheMutantOfAMatchThatShowedSomethingNew) {
  LiveCorpus corpus(holdfast(), 1, legal_seeds(holdfast()));
  const std::vector<Scenario> batch = corpus.next_batch({}, 4);
  const Steps& steps = batch.back().steps;
  std::vector<PlayResult> results(batch.size());
  results.back() = ended_well();
  results.back().features = {{7, steps.size() - 1}};
  const std::vector<Scenario> kept = corpus.learn(batch, results);
  ASSERT_EQ(kept.size(), 1);
  ASSERT_LT(kept[0].steps.size(), steps.size());
  EXPECT_TRUE(std::ranges::equal(kept[0].steps, std::span(steps).last(kept[0].steps.size())));
  EXPECT_GT(corpus.executions(), 2);
  EXPECT_THAT(corpus.learn(batch, results), testing::IsEmpty());
}

TEST(LiveCorpus, CountsNoMutantThatItsMatchDidNotReach) {
  LiveCorpus corpus(holdfast(), 1, legal_seeds(holdfast()));
  const std::vector<Scenario> batch = corpus.next_batch({}, 4);
  std::vector<PlayResult> results(batch.size(), ended_well());
  for (PlayResult& result : results) result.broke_off = "the server stopped answering";
  corpus.learn(batch, results);
  EXPECT_EQ(corpus.executions(), batch.size());
}

TEST(LiveCorpus, ASlowServerGetsShorterMatches) {
  const auto steps_after = [](Time step_time) {
    LiveCorpus corpus(holdfast(), 1, legal_seeds(holdfast()));
    std::vector<PlayResult> results(corpus.next_batch({}, 4).size(), ended_well());
    for (PlayResult& result : results) std::tie(result.reached, result.ended_at) = std::pair(30, 30 * step_time);
    corpus.pace(results);
    return corpus.next_batch({}, 4).back().steps.size();
  };
  EXPECT_GT(steps_after(from_ms(1)), 100);
  EXPECT_LE(steps_after(from_ms(200)), 15);
}

// Says one thing of each hurried play, and another of each that is played in full.
struct TwoFacedRunner : Runner {
  std::vector<PlayResult> play(const Profile&, std::span<const Scenario> scenarios, const Batch&) override {
    std::vector<PlayResult> results;
    for (const Scenario& scenario : scenarios) {
      ++(is_hurried(scenario) ? hurried_plays : full_plays);
      results.push_back(is_hurried(scenario) ? hurried : in_full);
    }
    return results;
  }
  bool restart() override { return false; }
  Mode mode() const override { return Mode::live; }

  std::vector<PlayResult> fuzz(std::string_view title = LiveCorpus::title) {
    const Scenario scenario{.title = std::string(title), .steps = {send(Call{"fortify"}), check()}};
    return hasty.play(holdfast(), std::vector(8, scenario), {.setting = Batch::Setting::together});
  }

  HastyRunner hasty{*this, LiveCorpus::title};
  PlayResult hurried = ended_well();
  PlayResult in_full = ended_well();
  int hurried_plays = 0;
  int full_plays = 0;
};

TEST(HastyRunner, HurriesMutantsAndNotProbes) {
  TwoFacedRunner server;
  server.fuzz();
  EXPECT_EQ(std::pair(server.hurried_plays, server.full_plays), std::pair(8, 0));
  server.fuzz("a probe");
  EXPECT_EQ(std::pair(server.hurried_plays, server.full_plays), std::pair(8, 8));
}

TEST(HastyRunner, ReportsOnlyWhatAFullPlayFinds) {
  TwoFacedRunner server;
  server.hurried.findings = {{.rule = "state.unexplained"}};
  server.in_full.findings = {{.rule = "refusal.inert"}};
  std::multiset<Rule> found;
  for (const PlayResult& result : server.fuzz()) {
    for (const Finding& finding : result.findings) found.insert(finding.rule);
  }
  EXPECT_THAT(found, testing::ElementsAre("refusal.inert", "refusal.inert", "refusal.inert"));
}

TEST(HastyRunner, LooksAgainWhenACommandSeemsToChangeWhatItNeverHas) {
  TwoFacedRunner server;
  server.hurried.moves = server.in_full.moves = {{"march", {"at"}}};
  server.hasty.play(holdfast(), std::vector<Scenario>(1), {});
  server.fuzz();
  EXPECT_EQ(server.full_plays, 1);
  server.hurried.moves["march"].insert("level");
  server.fuzz();
  EXPECT_EQ(server.full_plays, 9);
}

TEST(HastyRunner, LeavesTheCourseOfADeathForTheInquiry) {
  TwoFacedRunner server;
  server.hurried.findings = {{.rule = "close.spurious"}};
  server.hurried.lost_server = true;
  server.hurried.reached = 1;
  const PlayResult result = server.fuzz().front();
  EXPECT_TRUE(result.lost_server && result.reached == 1 && result.findings.empty());
  EXPECT_EQ(server.full_plays, 0);
}

TEST(Exoneration, AnIntruderIsNotBlamedForATimerThatAnEarlierCommandSet) {
  for (const bool comes_anyway : {true, false}) {
    TwoFacedRunner server;
    if (comes_anyway) server.in_full.motion["gone"][4] = 0;
    const Steps steps{send(Call{"recruit"}), check(), act(Action::intrude), check()};
    std::vector<Finding> findings{{.rule = "seat.auth", .step = 3, .scenario = {.steps = steps}, .harm = {"gone"}}};
    exonerate(findings, holdfast(), server);
    EXPECT_EQ(findings.empty(), comes_anyway);
  }
}

TEST(HastyRunner, GivesUpOnAServerWhoseChangesAlwaysComeLate) {
  TwoFacedRunner server;
  server.hurried.motion["gold"][1] = 0;
  server.fuzz();
  server.fuzz();
  EXPECT_EQ(std::pair(server.hurried_plays, server.full_plays), std::pair(8, 16));
}

}  // namespace
