#include <gmock/gmock.h>

#include "harness/model/files.hpp"
#include "harness/profile/load.hpp"
#include "harness/session/usual_answer.hpp"
#include "load/capacity.hpp"
#include "load/figures.hpp"
#include "load/worker.hpp"

namespace {

using namespace foulplay;

TEST(Latencies, PercentilesAreWithinOnePercentAndMergeExactly) {
  Dice dice(1);
  std::vector<Time> samples;
  std::array<Latencies, 3> parts;
  for (int index = 0; index < 20'000; ++index) {
    samples.push_back(static_cast<Time>(std::exp(dice.fraction() * 20)));
    parts[index % 2].add(samples.back());
    parts[2].add(samples.back());
  }
  parts[0].add(Latencies::from_json(parts[1].to_json()));
  EXPECT_EQ(parts[0].to_json(), parts[2].to_json());
  std::ranges::sort(samples);
  for (const double percent : {1.0, 25.0, 50.0, 90.0, 99.0, 99.9, 100.0}) {
    const auto exact = static_cast<double>(samples.at(static_cast<std::size_t>(std::ceil(percent * 200)) - 1));
    EXPECT_NEAR(parts[0].percentile_ms(percent) * 1000, exact, exact / 100) << percent;
  }
}

TEST(UsualAnswer, IsRecognisedOnlyIfNothingButItsNumberDiffers) {
  UsualAnswer usual;
  usual.learn(R"({"re":4,"code":404})", {.answers = {{4, false}}});
  EXPECT_EQ(usual.recognise(R"({"re":5,"code":404})"), nullptr);
  usual.learn(R"({"re":7,"ok":true})", {.answers = {{7, true}}});
  ASSERT_NE(usual.recognise(R"({"re":120,"ok":true})"), nullptr);
  EXPECT_EQ(usual.recognise(R"({"re":121,"ok":true})")->seq, 121);
  for (const char* other :
       {R"({"re":8,"ok":false})", R"({"re":08,"ok":true})", R"({"re":8.5,"ok":true})", R"({"re":,"ok":true})"})
    EXPECT_EQ(usual.recognise(other), nullptr) << other;
}

TEST(Stages, ASpikeReturnsToWhereTheRampEnded) {
  const SwarmPlan plan{.stages = parse_stages({"ramp:10s", "spike:2s:500", "soak:1m"}, 100)};
  for (const auto [ms, bots] : {std::pair(0, 0), {5000, 50}, {11'000, 500}, {13'000, 100}})
    EXPECT_EQ(plan.bots_at(from_ms(ms)), bots);
  EXPECT_THROW(parse_stages({"spike:2s"}, 100), UsageError);
}

// A thousand commands that each took 200 ms, of which the generator's own lag was so much.
RunResult judged(const std::string& threshold, Time lag) {
  const Profile profile = load_profile("echo");
  const SwarmPlan plan{.stages = {{"hold", from_ms(1000), 1, 1}}};
  Signals signals{.start = 0};
  Worker worker(profile, plan, signals, 0);
  for (int count = 0; count < 1000; ++count) {
    worker.sent(Cohort::honest, 0, 0, lag);
    worker.settled(Cohort::honest, 0, 0, from_ms(200));
  }
  worker.unanswered(Cohort::honest, 0, 0, from_ms(9000));
  RunResult run{.series = {{"plan", describe_plan(plan)}, {"played_s", 1}}};
  summarise(worker.tally, std::array{Threshold(threshold)}, run);
  return run;
}

TEST(Thresholds, AMissFailsTheRunUnlessItIsTheGeneratorsOwn) {
  for (const char* met : {"p99<205ms", "p50 <= 0.3s", "errors<2", "errors<0.2%", "throughput>999"})
    EXPECT_TRUE(judged(met, 0).exit_code() == ExitCode::held) << met;
  for (const char* missed : {"p99<195ms", "max<8s", "errors<1", "unanswered<0.1%"})
    EXPECT_TRUE(judged(missed, 0).exit_code() == ExitCode::findings) << missed;
  EXPECT_TRUE(judged("p99<195ms", from_ms(20)).exit_code() == ExitCode::inconclusive);
  EXPECT_THAT(judged("p99<1s", from_ms(100)).problem, testing::HasSubstr("the generator fell behind"));
  for (const char* bad : {"p99<100", "speed>1", "errors<1ms", ""}) EXPECT_THROW(Threshold{bad}, UsageError) << bad;
}

TEST(Capacity, DoublesBisectsConfirmsAndSizesAFleet) {
  int trials = 0;
  const RunResult run = find_capacity({.players = 10'000, .headroom_percent = 50}, [&](int bots) {
    // The third trial is a hiccup.
    const bool met = ++trials != 3 && bots <= 700;
    return RunResult{.thresholds = {{"p99<1s", "2000 ms", met}},
                     .figures = {{"cohorts", {{"honest", {{"failed_joins", 0}, {"closes", json::object()}}}}},
                                 {"latency_ms", {{"p50", 1}, {"p99", 2}}},
                                 {"commands_a_second", 1},
                                 {"errors", 0}}};
  });
  EXPECT_THAT(run.figures.at("players").as_int64(), testing::AllOf(testing::Le(700), testing::Ge(665)));
  EXPECT_THAT(run.figures.at("range").at("missed_in_every_trial").as_int64(),
              testing::AllOf(testing::Gt(700), testing::Le(740)));
  EXPECT_THAT(text_of(run.figures.at("what_broke_first")), testing::HasSubstr("p99<1s (2000 ms)"));
  EXPECT_THAT(run.figures.at("fleet").at("servers_needed").as_int64(),
              testing::AllOf(testing::Ge(29), testing::Le(31)));
  EXPECT_TRUE(run.exit_code() == ExitCode::held);
}

}  // namespace
