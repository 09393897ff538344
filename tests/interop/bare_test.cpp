#include "tests/support/program.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;

const std::string echo_server = SOURCE_DIR "/tests/interop/peers/echo.js";

TEST(BareUrl, APlainEchoServerPassesWithNotes) {
  const ServerProcess server({"node", echo_server});
  const auto ran = Ran::foulplay({"review", "--url", server.url()});
  EXPECT_EXIT_CODE(ran, 0);
  EXPECT_EQ(ran->rules_with("held").size(), 7);
  EXPECT_THAT(ran->output,
              testing::AllOf(HasSubstr("the size limit is 70000 bytes"), HasSubstr("5000 ping frames at once")));
}

TEST(BareUrl, ADeathNamesItsInputAndNoToken) {
  const ServerProcess server({"env", "FLAW=no-error-listener", "node", echo_server});
  const auto ran = Ran::foulplay(
      {"review", "--url", server.url() + "/?token=query-s3cret", "--header", "Authorization: Bearer header-s3cret"});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_EQ(ran->report().at_pointer("/findings/0/sent"), "a close frame with bad UTF-8");
  EXPECT_THAT(ran->everything(), testing::Not(HasSubstr("s3cret")));
}

TEST(BareUrl, ASpawnedServerIsRestartedAndItsLastWordsKept) {
  const Words spawn{"--spawn", "FLAW=no-error-listener node '" + echo_server + '\''};
  const auto ran = Ran::foulplay(Words{"review"} + spawn, BIN_DIR);
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_GT(ran->findings().size(), 1);
  EXPECT_THAT(ran->output, HasSubstr("Invalid WebSocket frame"));
  EXPECT_EQ(Ran::foulplay(Words{"replay", ran->saved("server.alive")} + spawn, BIN_DIR)->exit_code, 1);
  const auto afterwards = Ran::foulplay({"review", "--url", text_of(ran->report().at("server"))}, BIN_DIR);
  EXPECT_THAT(afterwards->output, HasSubstr("Connection refused"));
}

TEST(BareUrl, AServerThatBreaksTheRfcIsFoundOut) {
  const ServerProcess server({"node", SOURCE_DIR "/tests/interop/peers/hostile.js", "lax"});
  const auto ran = Ran::foulplay({"review", "--url", server.url(), "--only", "ws"}, BIN_DIR);
  EXPECT_THAT(ran->rules_with("violated"), testing::UnorderedElementsAre("ws.handshake", "ws.close", "ws.ping"))
      << ran->output;
}

TEST(Spawn, APortThatIsTakenIsNotTested) {
  const ServerProcess server({"node", echo_server});
  const auto ran = Ran::foulplay({"review", "--url", server.url(), "--spawn", "sleep 60"});
  EXPECT_EXIT_CODE(ran, 2);
  EXPECT_THAT(ran->output, HasSubstr("something already listens"));
}

}  // namespace
