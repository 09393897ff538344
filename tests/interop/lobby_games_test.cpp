#include "tests/support/flaws.hpp"
#include "tests/support/program.hpp"

namespace {

using namespace foulplay;

std::string file_of(const std::string& game, const std::string& name) {
  return SOURCE_DIR "/tests/interop/" + game + '/' + name;
}

Words server_of(const std::string& game, const std::string& flaw = "") {
  return Words{"env", "PORT=0", "node"} +
         (flaw.empty() ? Words{file_of(game, "server.js")} : Words{file_of(game, "flawed.js"), flaw}) +
         (game == "gridlock" || game == "masquerade" ? Words{"--port", "0"} : Words{});
}

std::unique_ptr<Ran> run_on(const ServerProcess& server, const std::string& game, const Words& job,
                            const std::string& programs = BIN_DIR) {
  return Ran::foulplay(job + Words{"--profile", file_of(game, game + ".toml"), "--url", server.url()}, programs);
}

struct SoundLobbyGame : testing::TestWithParam<std::string> {};

struct LobbyProfile : testing::TestWithParam<std::string> {};

TEST_P(LobbyProfile, PlaysEveryCommandAndReachesEveryPhase) {
  // Its auctions last seconds, which the sanitizers can use up on a busy machine.
  const std::string programs =
      std::filesystem::path(GetParam() == "harvest" ? optimised_foulplay : sanitized_foulplay).parent_path();
  const auto ran = run_on(ServerProcess(server_of(GetParam())), GetParam(), {"check"}, programs);
  EXPECT_EXIT_CODE(ran, 0);
  EXPECT_THAT(ran->output, testing::Not(testing::HasSubstr("legal play breaks")));
}

INSTANTIATE_TEST_SUITE_P(Each, LobbyProfile,
                         testing::Values("emberhold", "gridlock", "masquerade", "harvest", "starhaul", "cardhall"),
                         named_after_flaw);

// The other games' whole reviews take minutes, so they are in tests/measure/blind-games.
TEST_P(SoundLobbyGame, HoldsEveryRule) {
  const auto ran = run_on(ServerProcess(server_of(GetParam())), GetParam(), {"review"});
  EXPECT_EXIT_CODE(ran, 0);
  EXPECT_THAT(ran->rules_with("held"),
              testing::IsSupersetOf({"seat.role", "seat.phase", "room.member", "room.admission"}));
}

INSTANTIATE_TEST_SUITE_P(Each, SoundLobbyGame, testing::Values("emberhold", "gridlock", "masquerade"),
                         named_after_flaw);

struct LobbyFlaw {
  std::string game;
  std::string name;
  std::string rule;
};

const std::vector<LobbyFlaw> lobby_flaws{
    {"emberhold", "kick-not-host", "seat.role"},
    {"emberhold", "buy-negative-qty", "input.range"},
    {"emberhold", "trade-stale-offer", "economy.conserved"},
    {"emberhold", "trade-bait-switch", "workflow.terms"},
    {"emberhold", "mail-claim-race", "command.once"},
    {"emberhold", "reward-relog", "command.once"},
    {"emberhold", "cast-no-range", "command.reach"},
    {"emberhold", "move-teleport", "move.speed"},
    {"emberhold", "ghost-member", "room.leftover"},
    {"emberhold", "party-chat-after-leave", "view.audience"},
    {"emberhold", "chat-flood", "rate.limit"},
    {"emberhold", "double-login", "seat.takeover"},
    {"harvest", "rename-case-twin", "seat.distinct"},
    {"harvest", "coop-overfill", "room.admission"},
    {"cardhall", "relog-resets-bonus", "command.cooldown"},
    {"cardhall", "rejoin-clears-mute", "state.kept"},
    {"cardhall", "watch-skips-code", "room.admission"},
    {"cardhall", "relog-extends-turn", "turn.limit"},
    {"starhaul", "logout-skips-linger", "room.linger"},
    {"starhaul", "offline-seat-resold", "room.admission"},
    {"gridlock", "g1", "seat.turn"},
    {"gridlock", "g2", "seat.role"},
    {"gridlock", "g3", "input.type"},
    {"gridlock", "g5", "room.member"},
    {"gridlock", "g7", "seat.phase"},
    {"masquerade", "m1", "refusal.inert"},
    {"masquerade", "m2", "view.hidden"},
    {"masquerade", "m3", "room.admission"},
    {"masquerade", "m4", "view.hidden"},
    {"masquerade", "m5", "seat.role"},
    {"masquerade", "m6", "seat.role"},
    {"masquerade", "m8", "room.member"},
};

struct FlawedLobbyGame : testing::TestWithParam<LobbyFlaw> {};

TEST_P(FlawedLobbyGame, BreaksItsRuleAndReplaysOnlyWithTheFlaw) {
  const auto& [game, flaw, rule] = GetParam();
  const ServerProcess flawed(server_of(game, flaw));
  const auto ran = run_on(flawed, game, {"review", "--only", rule, "--fail-fast"});
  EXPECT_EXIT_CODE(ran, 1);
  ASSERT_THAT(ran->rules_with("violated"), testing::ElementsAre(rule));
  const auto on_the_sound_one =
      run_on(ServerProcess(server_of(game)), game, {"replay", ran->saved(rule)}, ASAN_BIN_DIR);
  EXPECT_EXIT_CODE(on_the_sound_one, 0);
}

INSTANTIATE_TEST_SUITE_P(Each, FlawedLobbyGame, testing::ValuesIn(lobby_flaws),
                         [](const auto& each) { return test_name(each.param.game + '_' + each.param.name); });

std::unique_ptr<Ran> review_spawned(const std::string& profile, const std::string& game, const std::string& flaw,
                                    const Words& flags = {}) {
  std::string command;
  for (const std::string& word : server_of(game, flaw)) command += '\'' + word + "' ";
  return Ran::foulplay(Words{"review", "--profile", profile, "--spawn", command} + flags, BIN_DIR);
}

TEST(LobbyGame, ADeathIsPinnedOnItsInputThoughNoSeatComesBack) {
  const auto ran =
      review_spawned(file_of("masquerade", "masquerade.toml"), "masquerade", "m7", {"--only", "server.alive"});
  EXPECT_EXIT_CODE(ran, 1);
  for (const json::value& finding : ran->findings())
    EXPECT_THAT(text_of(finding.at("sent")), testing::ContainsRegex("deck.*null"));
}

TEST(LobbyGame, AProfileOfAJoinAndCommandsIsEnoughForDeathsAndCloses) {
  const ScratchFolder folder;
  const std::string profile = folder / "bare.toml";
  write_file(profile, R"(version = 1
    join = [{ connect = "/" }]
    commands.create = { send = '{"type":"create","name":${name}}', slots.name = { text = [1, 16] } })");
  const auto sound = review_spawned(profile, "gridlock", "");
  EXPECT_EXIT_CODE(sound, 0);
  EXPECT_THAT(sound->rules_with("held"),
              testing::UnorderedElementsAre("close.framing", "close.malformed", "close.spurious", "server.alive",
                                            "server.stall", "ws.handshake", "ws.close", "ws.ping"));
  EXPECT_THAT(review_spawned(profile, "gridlock", "g6", {"--only", "server.alive"})->rules_with("violated"),
              testing::ElementsAre("server.alive"));

  const auto checked =
      Ran::foulplay({"check", "--verbose", "--profile", profile, "--url", ServerProcess(server_of("gridlock")).url()});
  EXPECT_THAT(checked->output, testing::HasSubstr("[state]: input.relay, input.type"));
  EXPECT_THAT(checked->output, testing::HasSubstr("left out seat.phase: it needs a command with `during`"));
}

TEST(LobbyGame, ACommandThatNeverWorksCostsOnlyItsOwnCoverage) {
  const ScratchFolder folder;
  write_file(folder / "p.toml", read_file(file_of("gridlock", "gridlock.toml"), 1U << 20U) + R"(
    [commands.undo]
    send = '{"type":"undo","moves":${moves}}'
    slots.moves = { integer = [1, 3] }
    by = "first")");
  const auto ran = review_spawned(folder / "p.toml", "gridlock", "", {"--only", "seat.role,input.range"});
  EXPECT_EXIT_CODE(ran, 3);
  EXPECT_THAT(ran->rules_with("held"), testing::UnorderedElementsAre("seat.role", "input.range"));
  EXPECT_THAT(ran->output, testing::HasSubstr("a legal undo did not work"));
}

}  // namespace
