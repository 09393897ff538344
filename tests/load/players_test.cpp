#include "tests/support/variant.hpp"

namespace {

using testing::HasSubstr;
using testing::IsEmpty;

double load_figure(const Ran& ran, const std::string& pointer) {
  return ran.report().at_pointer("/figures/" + pointer).to_number<double>();
}

// On a machine that is too busy, a run rightly blames itself.
void expect_a_pass(const Ran& ran) {
  if (ran.exit_code != 0) EXPECT_THAT(ran.output, HasSubstr("Problem: the generator fell behind"));
  EXPECT_THAT(ran.rules_with("violated"), IsEmpty()) << ran.output;
}

TEST(Load, BotsGoThroughALobbyAndPlayLegally) {
  const auto ran = Variant("emberhold").run_spawned({"load", "--bots", "12", "--duration", "8s"}, ASAN_BIN_DIR);
  expect_a_pass(*ran);
  EXPECT_LT(load_figure(*ran, "commands_refused") / load_figure(*ran, "commands_sent"), 0.05) << ran->output;
  for (const std::string command : {"move", "cast", "buy", "tradeAccept", "claimMail"})
    EXPECT_GT(load_figure(*ran, "cohorts/honest/commands/" + command + "/settled"), 0);
  for (const std::string felt : {"effect", "broadcast", "gap", "join", "start"})
    EXPECT_GT(load_figure(*ran, "felt_ms/" + felt + "/p90"), 0);
  EXPECT_GT(load_figure(*ran, "bytes_down_a_second_for_each_bot"), 100);
  EXPECT_THAT(ran->rules_with("held"), testing::Contains("room.leftover"));
}

TEST(Load, KindsOfPlayerMixByWeight) {
  const auto ran = Variant("emberhold")
                       .with("[message]",
                             "[bots.walker]\nweight = 3\nplays = { move = 1 }\n"
                             "[bots.clerk]\nthink = \"1s\"\nplays = { listMail = 1 }\n[message]")
                       .run_spawned({"load", "--bots", "8", "--duration", "2s"});
  EXPECT_EQ(load_figure(*ran, "kinds/walker"), 6) << ran->output;
  EXPECT_EQ(load_figure(*ran, "cohorts/honest/commands/move/sent"), 60);
  EXPECT_EQ(load_figure(*ran, "cohorts/honest/commands/listMail/sent"), 4);
  EXPECT_EQ(load_figure(*ran, "commands_sent"), 64);
}

TEST(Load, BotsFinishMatchesAndStartNewOnes) {
  const std::string folder = SOURCE_DIR "/tests/interop/masquerade/";
  const auto ran = Ran::foulplay({"load", "--profile", folder + "masquerade.toml", "--spawn",
                                  "exec node '" + folder + "server.js' --port 0", "--bots", "8", "--duration", "9s"});
  EXPECT_THAT(ran->rules_with("violated"), IsEmpty()) << ran->output;
  EXPECT_GT(load_figure(*ran, "matches_finished"), 0) << ran->output;
  EXPECT_GT(load_figure(*ran, "cohorts/honest/joins"), 8);
}

TEST(Load, PlayersArriveAtARateAndLeaveAgain) {
  const auto ran =
      Variant("holdfast").run_spawned({"load", "--arrivals", "4", "--stay", "1s", "--duration", "6s"}, ASAN_BIN_DIR);
  EXPECT_THAT(load_figure(*ran, "cohorts/honest/joins"), testing::AllOf(testing::Ge(18), testing::Le(24)))
      << ran->output;
  EXPECT_EQ(load_figure(*ran, "cohorts/honest/failed_joins"), 0);
}

TEST(Load, BotsFollowUnitsThatTurnOver) {
  const std::string folder = SOURCE_DIR "/tests/interop/peers/";
  const auto ran =
      Ran::foulplay({"load", "--profile", folder + "turnover.toml", "--spawn", "exec node '" + folder + "turnover.js'",
                     "--bots", "8", "--duration", "4s", "--refereed", "0"});
  // With the ids of the first state, half would be refused.
  EXPECT_LT(load_figure(*ran, "commands_refused") / load_figure(*ran, "commands_sent"), 0.2) << ran->output;
  EXPECT_GT(load_figure(*ran, "state_updates"), 100);
}

TEST(Load, AServerThatDoesNotTakeTheLoadNeverPasses) {
  for (const auto& [habit, why] : {std::pair("refuses-most-joins", "at the server's own cap (status 503)"),
                                   {"refuses-every-command", "commands were refused"},
                                   {"refuses-most-commands", "commands were refused"},
                                   {"freezes", "commands were never answered"}}) {
    const auto ran =
        Variant(std::string("holdfast ") + habit).run_spawned({"load", "--bots", "12", "--duration", "2s"});
    EXPECT_NE(ran->exit_code, 0) << habit;
    EXPECT_THAT(ran->output, testing::AllOf(HasSubstr("the server fell short"), HasSubstr(why)));
  }
}

TEST(Load, ARaceThatNeedsABusyServerIsFoundAndReplays) {
  const Variant flawed("holdfast busy-debits-lag");
  const auto ran = flawed.run_spawned({"load", "--bots", "80", "--duration", "30s"});
  const std::string saved = ran->saved("economy.race");
  ASSERT_NE(saved, "") << ran->output;
  EXPECT_THAT(foulplay::read_file(saved, 1U << 20U), HasSubstr("load = { bots = 80,"));
  EXPECT_THAT(flawed.run_spawned({"replay", saved})->rules_with("violated"), testing::Contains("economy.race"));
  const auto sound = Variant("holdfast").run_spawned({"replay", saved});
  expect_a_pass(*sound);
}

TEST(Load, WhatABusyServerDoesNowAndThenIsFoundInOrdinaryPlay) {
  const auto ran = Variant("holdfast busy-applies-twice").run_spawned({"load", "--bots", "60", "--duration", "30s"});
  EXPECT_THAT(ran->output, HasSubstr("matches under load, and in none on the idle server"));
  EXPECT_EXIT_CODE(ran, 1);
}

TEST(Load, TalkThatReachesAnotherMatchIsFoundAndReplays) {
  const Variant flawed("emberhold busy-chat-goes-to-all");
  const auto ran = flawed.run_spawned({"load", "--bots", "12", "--duration", "3s"});
  ASSERT_THAT(ran->rules_with("violated"), testing::ElementsAre("view.audience")) << ran->output;
  EXPECT_THAT(flawed.run_spawned({"replay", ran->saved("view.audience")})->rules_with("violated"),
              testing::ElementsAre("view.audience"));
}

TEST(Load, AWorldThatStandsStillNeverPasses) {
  const auto ran = Variant("emberhold busy-ticks-stop")
                       .with("[message]", "[bots.walker]\nplays = { move = 1, listMail = 1 }\n[message]")
                       .run_spawned({"load", "--bots", "12", "--duration", "8s"});
  EXPECT_THAT(ran->output, HasSubstr("steps never showed in the view"));
}

TEST(Load, TheSoundServerHoldsWhatTheProbesTry) {
  const auto ran = Variant("holdfast").run_spawned({"load", "--bots", "40", "--duration", "15s"}, ASAN_BIN_DIR);
  expect_a_pass(*ran);
  EXPECT_THAT(ran->rules_with("held"), testing::Contains("economy.race")) << ran->output;
}

TEST(Load, RoomsThatOutliveTheSwarmAreFoundAndReplay) {
  const Variant flawed("emberhold busy-rooms-stay");
  const auto ran = flawed.run_spawned({"load", "--bots", "24", "--duration", "1s"});
  ASSERT_THAT(ran->rules_with("violated"), testing::ElementsAre("room.leftover")) << ran->output;
  const auto again = flawed.run_spawned({"replay", ran->saved("room.leftover")});
  EXPECT_EXIT_CODE(again, 1);
  expect_a_pass(*Variant("emberhold").run_spawned({"replay", ran->saved("room.leftover")}));
}

TEST(Load, ASoakSaysWhenMemoryDoesNotReturn) {
  const auto ran =
      Variant("holdfast hoards").run_spawned({"load", "--bots", "10", "--stage", "soak:12s", "--probes", "0"});
  EXPECT_THAT(ran->output, HasSubstr("the server's memory did not return"));
  EXPECT_GT(load_figure(*ran, "after_the_players_left/memory_mib/after"), 100);
}

}  // namespace
