#include "harness/generate/scenario_mutator.hpp"
#include "harness/profile/load.hpp"
#include "harness/profile/scenario_file.hpp"
#include "tests/support/flaws.hpp"
#include "tests/support/program.hpp"

namespace {

using namespace foulplay;
using testing::Contains;
namespace fs = std::filesystem;

TEST(ScenarioMutator, StaysWithinItsLimitAndWritesWhatCanBeReadBack) {
  const Profile profile = reference_profile();
  const WorkLimit limit{20, 300, 5000};
  ScenarioMutator mutator(profile, limit);
  Dice dice(1);
  Scenario scenario;
  std::set<Action> actions;
  for (int turn = 0; turn < 1500; ++turn) {
    mutator.reshuffle(dice);
    mutator.mutate(scenario, dice);
    ASSERT_TRUE(limit.admits(scenario));
    const std::string text = write_scenario({scenario});
    ASSERT_EQ(write_scenario(parse_scenario(text, "s", &profile)), text);
    for (const Step& step : scenario.steps) actions.insert(step.action);
  }
  EXPECT_GE(actions.size(), 12);
  EXPECT_FALSE(limit.admits({.steps = {rushed(act(Action::ping), 20), repeat(1, 20)}}));
}

struct SoundTarget : testing::TestWithParam<std::string> {};

TEST_P(SoundTarget, GivesNoFinding) {
  const auto ran = Ran::foulplay({"fuzz", "--target", GetParam(), "--fresh", "--time", "10s"}, BIN_DIR);
  EXPECT_EXIT_CODE(ran, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, SoundTarget, testing::Values("match", "envelope", "frames", "readers"),
                         named_after_flaw);

TEST(Fuzz, AFindingIsShrunkAndReplaysInProcessAndLive) {
  const ScratchFolder folder;
  const Words flaw{"--flaw", "friendly-fire"};
  const auto ran = Ran::foulplay(
      Words{"fuzz", "--fresh", "--time", "5m", "--until", "seat.friendly-fire", "--corpus", folder / "corpus"} + flaw,
      BIN_DIR);
  ASSERT_THAT(ran->rules_with("violated"), Contains("seat.friendly-fire")) << ran->output;
  const std::string file = ran->saved("seat.friendly-fire");
  EXPECT_LE(load_scenario(file, nullptr).scenario.steps.size(), 5);
  EXPECT_FALSE(fs::is_empty(folder / "corpus/match"));
  EXPECT_EQ(Ran::foulplay(Words{"replay", file, "--in-process"} + flaw, BIN_DIR)->exit_code, 1);
  EXPECT_EQ(Ran::foulplay(Words{"replay", file} + flaw, BIN_DIR)->exit_code, 1);
  EXPECT_EQ(Ran::foulplay({"replay", file, "--in-process"}, BIN_DIR)->exit_code, 0);
}

TEST(Fuzz, ReportsTheCoverageOfTheCoreAndKeepsACorpus) {
  const ScratchFolder corpus;
  fs::copy(SOURCE_DIR "/corpora/seeds", corpus / "", fs::copy_options::recursive);
  const auto ran = Ran::foulplay({"fuzz", "--fresh", "--time", "3s", "--coverage", "--corpus", corpus / ""}, BIN_DIR);
  EXPECT_EXIT_CODE(ran, 0);
  EXPECT_THAT(ran->report().at_pointer("/figures/coverage/lines/percent").to_number<double>(),
              testing::AllOf(testing::Gt(40), testing::Lt(100)));
  EXPECT_TRUE(fs::exists(corpus / "match/research.toml"));
}

TEST(Fuzz, EverySeedPlaysWholeAndCleanly) {
  for (const auto& entry : fs::directory_iterator(SOURCE_DIR "/corpora/seeds/match")) {
    const auto ran = Ran::foulplay({"replay", entry.path(), "--in-process"}, BIN_DIR);
    EXPECT_EXIT_CODE(ran, 0);
    EXPECT_THAT(ran->rules_with("held"), Contains("core.deterministic"));
  }
}

TEST(Fuzz, ASecondSpectatorIsNoTakeOver) {
  const ScratchFolder folder;
  write_file(folder / "s.toml",
             write_scenario({{.steps = {act(Action::take_over, spectator_seat), act(Action::take_over)}}}));
  const auto ran = Ran::foulplay({"replay", folder / "s.toml", "--in-process"}, BIN_DIR);
  EXPECT_THAT(ran->rules_with("held"), Contains("seat.takeover")) << ran->output;
}

TEST(Fuzz, LiveFindsAFlawOverSockets) {
  const auto ran = Ran::foulplay(
      {"fuzz", "--live", "--fresh", "--time", "5m", "--until", "view.hidden", "--flaw", "orders-leak"}, BIN_DIR);
  EXPECT_THAT(ran->rules_with("violated"), testing::ElementsAre("view.hidden")) << ran->output;
}

Words fuzz_only_flaws() {
  Words names;
  for (const target::FlawEntry& entry : target::flaw_catalogue()) {
    if (entry.needs_fuzzing) names.emplace_back(entry.name);
  }
  return names;
}

struct Regression : testing::TestWithParam<std::string> {};

TEST_P(Regression, ShowsItsFlawAndIsCleanWithoutIt) {
  const Words replay{"replay", std::string(SOURCE_DIR) + "/corpora/regressions/" + GetParam() + ".toml",
                     "--in-process"};
  const auto flawed = Ran::foulplay(replay + Words{"--flaw", GetParam()}, BIN_DIR);
  EXPECT_THAT(flawed->rules_with("violated"), Contains(std::string(flaw_entry(GetParam()).rule))) << flawed->output;
  const auto sound = Ran::foulplay(replay, BIN_DIR);
  EXPECT_EXIT_CODE(sound, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Regression, testing::ValuesIn(fuzz_only_flaws()), named_after_flaw);

}  // namespace
