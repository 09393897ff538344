#include "harness/profile/load.hpp"

#include <gmock/gmock.h>

#include "harness/model/files.hpp"
#include "harness/profile/scenario_file.hpp"
#include "harness/session/usual_state.hpp"
#include "harness/state/updates.hpp"
#include "load/figures.hpp"
#include "load/leftovers.hpp"
#include "load/prometheus.hpp"
#include "load/shortfall.hpp"
#include "load/worker.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;

TEST(PrometheusText, IsReadAsItsSpecificationSays) {
  const std::vector<std::string> selectors{
      "requests", R"(requests{method="get", code="200"})", "rooms", "wait_count", "jobs_total", "absent", "odd"};
  const auto values = read_metrics(
      "# HELP requests rooms 9\n"
      "#\tTYPE\trequests\tcounter\n"
      "requests{code=\"200\",method=\"get\",path=\"a} \\\" 7\"} 10 1395066363000\n"
      "  requests { method = \"post\" , code=\"200\", }\t1.5e1\n"
      "requests_other 1000\n"
      "rooms\t+4\t-3982045\r\n"
      "# TYPE wait histogram\nwait_count 3\n\n"
      "jobs_total 2\nodd NaN\nodd{a=\"unclosed 1\nodd{a=\"b\"} +Inf\nodd 12abc",
      selectors);
  const auto is = [&](std::size_t nth) {
    return std::pair(values.at(selectors[nth]).sum, values.at(selectors[nth]).is_counter);
  };
  EXPECT_EQ(is(0), std::pair(25.0, true));
  EXPECT_EQ(is(1), std::pair(10.0, true));
  EXPECT_EQ(is(2), std::pair(4.0, false));
  EXPECT_EQ(is(3), std::pair(3.0, true));
  EXPECT_EQ(is(4), std::pair(2.0, true));
  EXPECT_EQ(values.size(), 5);
}

TEST(PrometheusText, OurHistogramIsCumulative) {
  Traffic traffic{.sent = 3};
  for (const int ms : {3, 30, 30'000}) traffic.latency.add(from_ms(ms));
  EXPECT_THAT(
      write_metrics(2, traffic),
      testing::AllOf(HasSubstr("_bucket{le=\"0.002\"} 0\n"), HasSubstr("_bucket{le=\"0.05\"} 2\n"),
                     HasSubstr("_bucket{le=\"+Inf\"} 3\n"), HasSubstr("\nfoulplay_load_commands_sent_total 3\n")));
}

TEST(UsualState, IsNeverAMessageThatMayHoldAnAnswer) {
  const Profile holdfast = load_profile("holdfast");
  UsualState usual;
  usual.learn(holdfast, {R"({"ev":"state","gold":100,"troops":{}})"});
  EXPECT_TRUE(usual.recognises({R"({"ev":"state","gold":7,"troops":{"1":{}}})"}));
  EXPECT_FALSE(usual.recognises({R"({"ev":"state","gold":7,"re":4,"ok":true})"}));
  EXPECT_FALSE(usual.recognises({R"({"ev":"stately","gold":7})"}));

  UsualState of_deltas;
  of_deltas.learn(reference_profile(), {R"({"type":"frame","tick":1})"});
  EXPECT_FALSE(of_deltas.recognises({R"({"type":"frame","tick":1})"}));
}

TEST(Shortlists, FollowSnapshotsAndDeltas) {
  const auto follow = [](const Profile& profile, const std::string& command,
                         std::initializer_list<std::string_view> messages) {
    const Slot* const slot = &profile.commands[profile.command_index(command)].slots.front();
    std::vector<std::vector<std::string>> ids;
    const Shortlists lists{{&slot, 1}, ids};
    Update update;
    for (const std::string_view message : messages) skim_update(profile, {message}, "p1", update, &lists);
    return ids.front();
  };
  EXPECT_THAT(follow(load_profile("holdfast"), "march",
                     {R"({"ev":"state","troops":{"1":{"owner":"p1"}}})",
                      R"({"ev":"state","troops":{"2":{"owner":"p2"},"3":{"owner":"p1"}}})"}),
              testing::ElementsAre("3"));
  EXPECT_THAT(
      follow(
          reference_profile(), "move",
          {R"({"type":"frame","entities":[{"id":"u1","owner":"p1","kind":"ship"},{"id":"u2","owner":"p1","kind":"ship"}]})",
           R"({"type":"frame","gone":["u1"],"entities":[{"id":"u2","owner":"p1","kind":"ship"},{"id":"b3","owner":"p1","kind":"lab"}]})"}),
      testing::ElementsAre("\"u2\""));
}

// 100 bots that stayed, and had 1,000 commands answered.
Tally tally_of_a_good_run() {
  Tally tally;
  tally.cohorts.front() = {.bots = 100, .joins = 100, .commands = {{.sent = 1000}, {}}};
  tally.experience.asked_for = tally.experience.seated = from_ms(200'000);
  return tally;
}

TEST(Shortfall, EachWayOfNotTakingTheLoadIsTheServers) {
  using Harm = void (*)(CohortTally&, Experience&);
  EXPECT_EQ(shortfall_of_the_server(tally_of_a_good_run()), "");
  for (const auto& [harm, words] : std::initializer_list<std::pair<Harm, std::string>>{
           {[](CohortTally& bots, Experience&) { bots.failed_joins = 608; }, "608 of 708 joins failed"},
           {[](CohortTally& bots, Experience&) { bots.closes.add("1011", 2); }, "connections were closed"},
           {[](CohortTally& bots, Experience&) { bots.commands[0].unanswered = 11; }, "never answered"},
           {[](CohortTally& bots, Experience&) { bots.commands[0].refused = 501; }, "were refused"},
           {[](CohortTally& bots, Experience&) { bots.unsent = 60; }, "could not be sent"},
           {[](CohortTally&, Experience& felt) { felt.unheeded = 60; }, "no state at all"},
           {[](CohortTally&, Experience& felt) { felt.steps = felt.steps_in_vain = 9; }, "never showed"},
           {[](CohortTally&, Experience& felt) { felt.seated /= 2; }, "played for 50%"}}) {
    Tally tally = tally_of_a_good_run();
    harm(tally.cohorts.front(), tally.experience);
    RunResult run{.series = {{"plan", {{"interval_s", 1}}}, {"played_s", 2}}};
    summarise(tally, {}, run);
    ASSERT_TRUE(run.exit_code() == ExitCode::findings) << words;
    EXPECT_THAT(run.thresholds.front().seen, HasSubstr(words));
  }
}

TEST(Shortfall, BotsWithNothingToPlayAreTheGenerators) {
  Tally tally = tally_of_a_good_run();
  tally.experience.idle_turns = 1001;
  RunResult run{.series = {{"plan", {{"interval_s", 1}}}, {"played_s", 2}}};
  summarise(tally, {}, run);
  EXPECT_TRUE(run.exit_code() == ExitCode::inconclusive);
  EXPECT_THAT(run.problem, HasSubstr("the generator fell short"));
}

TEST(Shortfall, WithNoRepliesAStateThatStopsIsNoticed) {
  Profile profile = load_profile("holdfast");
  profile.reply = {};
  const SwarmPlan plan{.stages = {{"hold", from_ms(10'000), 1, 1}}};
  Signals signals{.start = 0, .stop = from_ms(10'000)};
  Worker worker(profile, plan, signals, 0);
  Pulse pulse{0, 4};
  worker.updated(pulse, from_ms(1000));
  pulse.commands = 45;
  worker.parted(pulse, from_ms(10'000));
  EXPECT_EQ(worker.tally.experience.unheeded, 45);
  EXPECT_EQ(worker.tally.experience.gap.max_ms(), 9000);
}

TEST(Thresholds, WhatPlayersFeelCanBeOneButNotIfItWasNeverMeasured) {
  Tally tally = tally_of_a_good_run();
  tally.experience.gap.add(from_ms(300));
  tally.experience.bytes_down = 1'000'000;
  for (const char* met : {"gap.p99<400ms", "down<6KB"}) EXPECT_TRUE(Threshold(met).judge(tally, 2).met) << met;
  for (const char* missed : {"gap.max<0.2s", "down<4KB", "effect.p50<1s", "slowdown<2x"})
    EXPECT_FALSE(Threshold(missed).judge(tally, 2).met) << missed;
  for (const char* bad : {"lag.p99<1s", "gap.errors<1", "down<5", "p99<5KB"})
    EXPECT_THROW(Threshold{bad}, UsageError) << bad;
}

TEST(Arrivals, ComeAtTheirRateAndStayTheirTime) {
  const SwarmPlan plan{.stages = {{"hold", from_ms(60'000), 70, 70}}, .arrivals = 10, .stay = from_ms(5000)};
  const std::vector<Lineup> lineups = plan.lineups(load_profile("holdfast"));
  std::set<std::pair<int, int>> parties;
  for (Time offset = 0; offset < plan.duration(); offset += from_ms(50)) {
    int present = 0;
    for (const Lineup& lineup : lineups) {
      if (plan.party_at(lineup, offset) == none) continue;
      parties.emplace(lineup.first_bot, plan.party_at(lineup, offset));
      present += lineup.honest;
    }
    if (offset >= plan.stay) EXPECT_EQ(present, 50);
  }
  EXPECT_EQ(parties.size(), 300);
}

TEST(Soak, OnlyMemoryThatGoesOnGrowingHasLeaked) {
  EXPECT_TRUE(has_leaked_memory(std::vector<double>{50, 60, 70, 80, 90, 100, 110, 120}, 118));
  EXPECT_FALSE(has_leaked_memory(std::vector<double>{50, 60, 70, 80, 90, 100, 110, 120}, 60));
  EXPECT_FALSE(has_leaked_memory(std::vector<double>{50, 90, 120, 160, 122, 170, 125, 165}, 165));
}

TEST(BackgroundLoad, IsSavedWithItsScenario) {
  const Scenario scenario{.load = BackgroundLoad{80, 3, 2.5, 0, 500, 1500, 30'000, 60'000, 4000}};
  EXPECT_TRUE(parse_scenario(write_scenario({scenario}), "saved.toml", nullptr).scenario == scenario);
}

TEST(BotKinds, AnUnknownPlayIsRefusedWithItsLine) {
  const std::string text =
      read_file(SOURCE_DIR "/harness/profiles/echo.toml", 1U << 20U) + "[bots.a]\nplays = { ecko = 1 }\n";
  EXPECT_THAT([&] { parse_profile(text, "game.toml"); },
              testing::ThrowsMessage<UsageError>(testing::AllOf(HasSubstr("game.toml:16"), HasSubstr("ecko"))));
}

}  // namespace
