#include "tests/support/program.hpp"

namespace {

using namespace foulplay;
using namespace std::chrono_literals;
using testing::HasSubstr;

const std::string reference_target = BIN_DIR "/foulplay-target";
const std::string echo_program = BIN_DIR "/foulplay-echo";

double figure(const Ran& ran, const std::string& pointer) {
  return ran.report().at_pointer("/figures/" + pointer).to_number<double>();
}

TEST(Load, EveryCommandOfEveryBotSettles) {
  const auto ran =
      Ran::foulplay({"load", "--bots", "9", "--refereed", "2", "--threads", "2", "--duration", "2s", "--rate", "5"});
  EXPECT_EQ(figure(*ran, "commands_settled"), 90) << ran->output;
  EXPECT_GT(figure(*ran, "latency_ms/p50"), 0);
  EXPECT_GT(figure(*ran, "server/memory_mib/highest"), 1);
  EXPECT_THAT(ran->rules_with("violated"), testing::IsEmpty());
  EXPECT_EQ(ran->schema_errors(), "");
  EXPECT_GT(ran->page().at("charts").as_int64(), 5);
}

TEST(Load, TheClosedLoopIsLimitedByAnswersAlone) {
  const auto ran = Ran::foulplay({"load", "--profile", "echo", "--spawn", echo_program, "--bots", "4", "--in-flight",
                                  "8", "--duration", "1s", "--threshold", "errors>0"});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_GT(figure(*ran, "commands_settled"), 100);
  EXPECT_EQ(figure(*ran, "commands_sent"), figure(*ran, "commands_settled"));
}

TEST(Load, StagesAndChurnLoseNoCommand) {
  const auto ran = Ran::foulplay(
      {"load", "--bots", "8", "--refereed", "1", "--stage", "ramp:1s,spike:1s:16,hold:2s", "--churn", "1s"});
  EXPECT_EQ(figure(*ran, "errors"), 0) << ran->output;
  EXPECT_GT(figure(*ran, "cohorts/honest/joins"), 16);
}

TEST(Load, AStallCannotHideAndAnInterruptionStillReports) {
  ServerProcess server({echo_program});
  const ScratchFolder folder;
  Child load({optimised_foulplay, "load", "--profile", "echo", "--url", server.url(), "--bots", "4", "--rate", "50",
              "--duration", "30s", "--out", folder / ""},
             folder / "output");
  while (end_of_file(folder / "output", 4096).find("commands/s") == std::string::npos) ASSERT_FALSE(load.wait(10ms));
  server.child().signal(SIGSTOP);
  std::this_thread::sleep_for(1500ms);
  server.child().signal(SIGCONT);
  load.signal(SIGINT);
  ASSERT_EQ(load.wait(1min), 3);
  const json::value report = read_json_file(folder / "report.json", 1U << 24U);
  EXPECT_GE(report.at_pointer("/figures/latency_ms/max").to_number<double>(), 1400);
  EXPECT_GE(report.at_pointer("/figures/latency_ms/p90").to_number<double>(), 500);
  EXPECT_EQ(report.at("partial"), true);
}

TEST(Load, EveryAttackerIsCutOffAndNoHonestCommandIsLost) {
  const auto ran =
      Ran::foulplay({"load", "--bots", "8", "--duration", "7s", "--quiet", "1s", "--attack-rate", "400", "--mix",
                     "flood=1,ping-flood=1,ping-frame-flood=1,cheat=1,malformed=1,oversize=1,reconnect-storm=1"},
                    BIN_DIR);
  EXPECT_THAT(ran->rules_with("violated"), testing::IsEmpty()) << ran->output;
  EXPECT_EQ(figure(*ran, "errors"), 0);
  for (const char* close : {"flood/closes/1008", "ping-flood/closes/1008", "ping-frame-flood/closes/1008",
                            "malformed/closes/1007", "oversize/closes/1009"})
    EXPECT_GT(figure(*ran, std::string("cohorts/") + close), 0);
  EXPECT_GT(figure(*ran, "cohorts/reconnect-storm/joins"), 3);
  EXPECT_GT(figure(*ran, "attacked_latency_ms/p99"), 0);
}

TEST(Load, FlawsShowAsFindings) {
  for (const auto& [flaw, mix, duration, rule] :
       {std::tuple("ping-flood-unbounded", "ping-flood=1", "8s", "flood.ping"),
        {"slow-reader-unbounded", "slow-reader=1", "31s", "flow.slow-reader"},
        {"recycle-skips-ownership", "cheat=4", "6s", "seat.ownership"}}) {
    const auto ran = Ran::foulplay(
        {"load", "--bots", "2", "--rate", "20", "--flaw", flaw, "--mix", mix, "--duration", duration, "--quiet", "0s"},
        BIN_DIR);
    EXPECT_THAT(ran->rules_with("violated"), testing::ElementsAre(rule)) << ran->output;
  }
}

TEST(Load, RunningOutOfDescriptorsIsNotTheServersFault) {
  const ServerProcess server({echo_program});
  const ScratchFolder out;
  const Ran ran({"prlimit", "--nofile=40", optimised_foulplay, "load", "--profile", "echo", "--url", server.url(),
                 "--bots", "100", "--duration", "1s", "--threshold", "errors<1", "--out", out / ""});
  EXPECT_EQ(ran.exit_code, 3);
  EXPECT_THAT(ran.output, HasSubstr("ran out of file descriptors"));
}

TEST(Capacity, FindsWhereAServerTurnsPlayersAway) {
  const auto ran = Ran::foulplay(
      {"capacity", "--profile", "reference", "--spawn", reference_target + " --port 0 --max-connections 10", "--bots",
       "4", "--duration", "500ms", "--refereed", "0", "--threshold", "p99<5s", "--players", "70"},
      BIN_DIR);
  // On a machine that is too busy, it rightly gives no figure.
  if (ran->exit_code == 3) {
    EXPECT_THAT(ran->output, HasSubstr("the generator fell behind"));
    return;
  }
  EXPECT_EQ(figure(*ran, "players"), 10) << ran->output;
  EXPECT_EQ(figure(*ran, "fleet/servers_needed"), 10);
  EXPECT_EQ(figure(*ran, "range/missed_in_every_trial"), 11);
  EXPECT_THAT(ran->output, HasSubstr("a cap of the server's own"));
}

}  // namespace
