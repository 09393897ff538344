#include <thread>

#include "fuzz/campaign/journal.hpp"
#include "harness/generate/scenario_mutator.hpp"
#include "harness/profile/load.hpp"
#include "harness/profile/scenario_file.hpp"
#include "tests/support/flaws.hpp"
#include "tests/support/variant.hpp"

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

TEST(Fuzz, WhatAWarmMatchFindsReplaysAlone) {
  for (const auto& [target, flaw, rule] : {std::tuple("envelope", "malformed-delivers-prefix", "message.atomic"),
                                           {"envelope", "recycle-skips-ownership", "seat.ownership"},
                                           {"match", "dead-target-use-after-free", "server.alive"}}) {
    const auto ran = Ran::foulplay(
        {"fuzz", "--target", target, "--fresh", "--time", "4m", "--until", rule, "--flaw", flaw}, BIN_DIR);
    const Words replay{"replay", ran->saved(rule), "--in-process"};
    EXPECT_THAT(Ran::foulplay(replay + Words{"--flaw", flaw}, BIN_DIR)->rules_with("violated"), Contains(rule))
        << ran->output;
    EXPECT_EQ(Ran::foulplay(replay, BIN_DIR)->exit_code, 0);
  }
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

TEST(Fuzz, ACommandThatNoJobEverSawObeyedKeepsTheRunFromPassing) {
  Journal total;
  const std::string one_job = write_journal({.obeyed = {"move"}, .refused_in = {{"move", 90}, {"research", 30}}});
  add_journal(total, one_job);
  EXPECT_EQ(unplayed_command(total), "");
  add_journal(total, one_job);
  EXPECT_THAT(unplayed_command(total), testing::HasSubstr("research was refused in 60 matches"));
  add_journal(total, write_journal({.obeyed = {"research"}}));
  EXPECT_EQ(unplayed_command(total), "");
}

TEST(Fuzz, LiveFindsAFlawOverSockets) {
  const auto ran = Ran::foulplay(
      {"fuzz", "--live", "--fresh", "--time", "5m", "--until", "view.hidden", "--flaw", "orders-leak"}, BIN_DIR);
  EXPECT_THAT(ran->rules_with("violated"), testing::ElementsAre("view.hidden")) << ran->output;
}

TEST(Fuzz, LiveSendsBackWhatTheServerHasShown) {
  const auto ran =
      Variant("holdfast recruits-any-kind").run({"fuzz", "--live", "--time", "3m", "--until", "input.range"});
  EXPECT_THAT(ran->rules_with("violated"), Contains("input.range")) << ran->output;
}

TEST(Fuzz, LivePassesOverAnEntryThatTheProfileHasOutgrownButNotABrokenOne) {
  const ScratchFolder corpus;
  fs::create_directory(corpus / "live");
  const auto fuzz = [&] {
    return Variant("holdfast")
        .run({"fuzz", "--live", "--fresh", "--runs", "8", "--time", "5m", "--corpus", corpus / ""});
  };
  write_file(corpus / "live/old.toml", write_scenario({{.steps = {send(Call{"retired"})}}}));
  const auto ran = fuzz();
  EXPECT_EXIT_CODE(ran, 0);
  EXPECT_THAT(ran->output, testing::ContainsRegex("no longer fit the profile, such as .*old.toml"));
  EXPECT_TRUE(fs::exists(corpus / "live/old.toml"));
  write_file(corpus / "live/broken.toml", "version = 1\nsteps = 7\n");
  const auto refused = fuzz();
  EXPECT_EXIT_CODE(refused, 2);
  EXPECT_THAT(refused->output, testing::HasSubstr("broken.toml:2"));
}

TEST(Fuzz, LiveTellsWhichOfANodeServersHandlersTheProfileLacks) {
  const std::string server = "PORT=0 exec node '" SOURCE_DIR "/tests/interop/holdfast/server.js'";
  const auto fuzz = [&](const std::string& profile, const Words& flags = {}) {
    return Ran::foulplay(
        Words{"fuzz", "--live", "--fresh", "--runs", "8", "--time", "5m", "--profile", profile, "--spawn", server} +
            flags,
        BIN_DIR);
  };
  const auto whole = fuzz("holdfast");
  EXPECT_EXIT_CODE(whole, 0);
  EXPECT_THAT(whole->report().at_pointer("/figures/coverage/lines/percent").to_number<double>(),
              testing::AllOf(testing::Gt(30), testing::Lt(100)));
  EXPECT_THAT(whole->file("coverage.json"), testing::Not(testing::HasSubstr(R"("fortify")")));
  const auto lacking = fuzz(Variant("holdfast")
                                .with(R"([commands.fortify]
send = '{"id":${seq},"op":"fortify","data":{"fort":${fort}}}'
slots.fort = { own = "fort" }
cost.gold = 70
effect = { on = "fort", field = "/level", change = 1 })",
                                      "")
                                .profile());
  EXPECT_THAT(lacking->file("coverage.json"), testing::HasSubstr(R"("fortify")"));
  EXPECT_THAT(lacking->output, testing::ContainsRegex("never reached in .*server.js: .*fortify"));
  EXPECT_FALSE(fs::exists(fuzz("holdfast", {"--no-coverage"})->out() / "coverage.json"));
}

Fields names_in(const fs::path& folder) {
  Fields names;
  for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

TEST(FuzzShards, UnderMpiTheyMergeWithoutDuplicates) {
  const ScratchFolder out;
  const Words flaw{"--flaw", "orders-leak"};
  const Ran ran(Words{"mpiexec.mpich", "-hosts", "127.0.0.1", "-launcher", "fork", "-iface", "lo", "-n", "2",
                      optimised_foulplay, "fuzz", "--fresh", "--time", "5m", "--until", "view.hidden", "--out",
                      out / ""} +
                flaw);
  const auto merged = Ran::foulplay({"merge", out / ""});
  EXPECT_EXIT_CODE(merged, 1);
  for (const std::string folder : {"findings", "corpus/match"}) {
    Fields both = names_in(out / "shard-0" / folder);
    both.merge(names_in(out / "shard-1" / folder));
    EXPECT_EQ(names_in(merged->out() / folder), both);
  }
  EXPECT_EQ(merged->findings().size(), names_in(merged->out() / "findings").size());
  EXPECT_EQ(merged->schema_errors(), "");
  EXPECT_EQ(Ran::foulplay(Words{"replay", merged->saved("view.hidden"), "--in-process"} + flaw, BIN_DIR)->exit_code, 1);
  EXPECT_THAT(Ran::foulplay({"merge", out / "shard-0", out / "shard-0"})->output,
              testing::HasSubstr("it is shard 0, and so is"));
}

TEST(FuzzShards, AKilledOneLosesNothingAndTheResultIsPartial) {
  const ScratchFolder out;
  const fs::path report = out / "shard-1/report.json";
  {
    const Child shard({"env", "JOB_COMPLETION_INDEX=1", optimised_foulplay, "fuzz", "--shards", "2", "--fresh",
                       "--time", "5m", "--flaw", "orders-leak", "--out", out / ""},
                      out / "output");
    const auto has_saved = [&] {
      return end_of_file(report, 1U << 20U).find("view.hidden") != std::string::npos &&
             !fs::is_empty(out / "shard-1/corpus/match");
    };
    for (int tries = 0; tries < 3000 && !has_saved(); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  const auto merged = Ran::foulplay({"merge", out / ""});
  EXPECT_THAT(merged->rules_with("violated"), Contains("view.hidden")) << merged->output;
  EXPECT_EQ(merged->report().at("partial"), true);
  EXPECT_THAT(merged->output, testing::AllOf(testing::HasSubstr("shard 0 of 2 is missing"),
                                             testing::HasSubstr("shard 1: it was killed")));
  EXPECT_FALSE(fs::is_empty(merged->out() / "corpus/match"));
}

TEST(FuzzShards, WithOneMissingTheyDoNotPass) {
  const auto shard = Ran::foulplay({"fuzz", "--shard", "0/2", "--fresh", "--time", "3s"}, BIN_DIR);
  EXPECT_EXIT_CODE(shard, 0);
  EXPECT_EQ(Ran::foulplay({"merge", shard->out()})->exit_code, 3);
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
