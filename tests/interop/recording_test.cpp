#include <regex>

#include "tests/support/variant.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;

const std::string interop_folder = SOURCE_DIR "/tests/interop/";

struct Recorder : testing::Test {
  ServerProcess start(const ServerProcess& server) const {
    return ServerProcess(Words{sanitized_foulplay, "record", "--url", server.url(), "--port", "0", har});
  }
  static void stop(ServerProcess& recorder, int signal) {
    recorder.child().signal(signal);
    EXPECT_EQ(recorder.child().wait(std::chrono::minutes(1)) == 0, signal != SIGKILL) << recorder.output();
  }
  std::string drafted() const {
    const Ran ran({sanitized_foulplay, "init", "--from-har", har, profile});
    EXPECT_EQ(ran.exit_code, 0) << ran.output;
    return read_file(profile, 1U << 20U);
  }
  std::string record_emberhold() const {
    const ServerProcess server = Variant("emberhold").start();
    ServerProcess recorder = start(server);
    EXPECT_EQ(Ran({"node", interop_folder + "emberhold/play.js", recorder.url()}).exit_code, 0);
    stop(recorder, SIGINT);
    return recorder.output();
  }
  std::unique_ptr<Ran> run(const std::string& names, const Words& job) const {
    return Ran::foulplay(job + Words{"--profile", profile, "--spawn", Variant(names).command()}, BIN_DIR);
  }

  ScratchFolder folder;
  std::string har = folder / "play.har";
  std::string profile = folder / "game.toml";
};

TEST_F(Recorder, AGameOfTwoBecomesADraftWhoseGuessesGiveLeadsUntilTheyAreConfirmed) {
  EXPECT_THAT(record_emberhold(), testing::AllOf(HasSubstr("new command: tradeOffer"), HasSubstr("So far: 2 players")));
  EXPECT_EQ(std::filesystem::status(har).permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  const std::string draft = drafted();
  const std::regex token("[0-9a-f]{32}");
  EXPECT_TRUE(std::regex_search(read_file(har, 1U << 20U), token));
  EXPECT_FALSE(std::regex_search(draft, token));
  EXPECT_THAT(draft, testing::Not(HasSubstr("\"ember\"")));
  const auto checked = run("emberhold", {"check"});
  EXPECT_EXIT_CODE(checked, 0) << draft;

  const Words review{"review", "--only", "command.once"};
  const auto sound = run("emberhold", review);
  EXPECT_THAT(sound->rules_with("held"), testing::ElementsAre("command.once")) << sound->output;
  const auto guessed = run("emberhold reward-relog", review);
  EXPECT_EXIT_CODE(guessed, 0);
  EXPECT_THAT(guessed->output, HasSubstr("claimReward breaks command.once"));
  write_file(profile, std::regex_replace(draft, std::regex("\nguessed = [^\n]*"), ""));
  EXPECT_THAT(run("emberhold reward-relog", review)->rules_with("violated"), testing::ElementsAre("command.once"));
}

TEST_F(Recorder, AKillLeavesWhatCameBeforeItsLastSecond) {
  const ServerProcess server = Variant("emberhold").start();
  ServerProcess recorder = start(server);
  ASSERT_EQ(Ran({"node", interop_folder + "emberhold/play.js", recorder.url()}).exit_code, 0);
  for (int tries = 0; tries < 600 && end_of_file(har, 4096).find("roomLeft") == std::string::npos; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  std::this_thread::sleep_for(std::chrono::seconds(1));
  stop(recorder, SIGKILL);
  EXPECT_THAT(drafted(), testing::AllOf(HasSubstr("[commands.claimReward]"), HasSubstr("[commands.leaveRoom]")));
}

TEST_F(Recorder, SocketIoIsFollowedFromPollingThroughItsUpgradeInChromium) {
  const ServerProcess server({"env", "PORT=0", "node", interop_folder + "peers/socketio.js"});
  ServerProcess recorder = start(server);
  const Ran played({"node", SOURCE_DIR "/tests/browser/harbour.js", recorder.url()});
  ASSERT_EQ(played.exit_code, 0) << played.output;
  stop(recorder, SIGTERM);
  const std::string draft = drafted();
  EXPECT_THAT(draft, testing::AllOf(HasSubstr(R"(auth = '{"token":${token}}')"), HasSubstr("harbour=${match}"),
                                    HasSubstr(R"(own = "ship")")));
  const auto checked = Ran::foulplay({"check", "--profile", profile, "--url", server.url()});
  EXPECT_EXIT_CODE(checked, 0) << draft;
}

// Bad frames, fragments, compression and half-closes among them.
TEST_F(Recorder, AServerIsReviewedAlikeThroughIt) {
  const ServerProcess server = Variant("holdfast").start();
  ServerProcess recorder = start(server);
  const auto ran = Ran::foulplay(
      {"review", "--profile", "holdfast", "--url", recorder.url(), "--only", "close.framing,close.size,ws,seat.auth"},
      BIN_DIR);
  EXPECT_EXIT_CODE(ran, 0);
  stop(recorder, SIGINT);
}

TEST_F(Recorder, AnUnknownWireGetsASkeletonThatRuns) {
  const ServerProcess server({"env", "PORT=0", "node", interop_folder + "peers/echo.js"});
  write_file(
      har,
      R"({"log":{"entries":[{"request":{"url":"ws://game/"},"_webSocketMessages":[{"type":"send","opcode":2,"data":"B8HBwQ=="}]}]}})");
  EXPECT_THAT(Ran({sanitized_foulplay, "init", "--from-har", har, profile}).output,
              HasSubstr("binary frames that are not MessagePack"));
  const auto checked = Ran::foulplay({"check", "--verbose", "--profile", profile, "--url", server.url()});
  EXPECT_EXIT_CODE(checked, 0);
  EXPECT_THAT(checked->output, HasSubstr(R"(< {"kind":7,"rest":""})"));
}

TEST_F(Recorder, ItReplacesNoFile) {
  write_file(har, "earlier");
  const ServerProcess server = Variant("holdfast").start();
  EXPECT_THAT(Ran({sanitized_foulplay, "record", "--url", server.url(), har}).output, HasSubstr("exists already"));
  EXPECT_EQ(read_file(har, 100), "earlier");
}

}  // namespace
