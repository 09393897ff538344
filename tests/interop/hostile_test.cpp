#include "tests/support/flaws.hpp"
#include "tests/support/program.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;

// A way to misbehave, and what the run must say of it.
using Misbehaviour = std::pair<std::string, std::string>;
const std::string hostile_profile = SOURCE_DIR "/tests/interop/peers/hostile.toml";
const std::vector<Misbehaviour> misbehaviours{{"silent-at-once", "no response"},
                                              {"silent-at-upgrade", "no response to the handshake"},
                                              {"silent-mid-response", "no response to the handshake"},
                                              {"a-byte-a-second", "no response to the handshake"},
                                              {"silent-once-open", "no message matched"},
                                              {"silent-once-seated", "stopped answering"},
                                              {"endless-message", "over 4 MiB"},
                                              {"huge-length", "over 4 MiB"},
                                              {"deep-nesting", "no message matched"},
                                              {"endless-pings", "no message matched"},
                                              {"reset-mid-frame", "a drop with no close frame"},
                                              {"growing-state", "outgrown the limit"},
                                              {"stray-acks", "which is not outstanding"}};

struct HostileServer : testing::TestWithParam<Misbehaviour> {};

TEST_P(HostileServer, GetsAVerdictWithinACapOnMemoryAndTime) {
  const ServerProcess server({"node", SOURCE_DIR "/tests/interop/peers/hostile.js", GetParam().first});
  const ScratchFolder out;
  const Ran ran({"prlimit", "--as=500000000", "timeout", "120", optimised_foulplay, "review", "--only", "ack.answered",
                 "--profile", hostile_profile, "--url", server.url(), "--out", out / "out"});
  EXPECT_EQ(ran.exit_code, GetParam().first == "stray-acks" ? 1 : 3) << ran.output;
  EXPECT_THAT(ran.output, HasSubstr(GetParam().second));
  EXPECT_THAT(ran.output, testing::Not(HasSubstr("hostile-token")));
}

INSTANTIATE_TEST_SUITE_P(Each, HostileServer, testing::ValuesIn(misbehaviours),
                         [](const auto& each) { return test_name(each.param.first); });

TEST(HostileText, StaysInertInEveryReportAndCarriesNoToken) {
  const ServerProcess server({"node", SOURCE_DIR "/tests/interop/peers/hostile.js", "nasty-text"});
  const auto ran =
      Ran::foulplay({"review", "--only", "ack.answered", "--profile", hostile_profile, "--url", server.url()});
  EXPECT_EXIT_CODE(ran, 1);
  for (const char* bytes : {"hostile-token", "\x1B", "\xC2\x9B", "\xFF", "\n# @someone"})
    EXPECT_THAT(ran->everything(), testing::Not(HasSubstr(bytes)));
  const json::value page = ran->page();
  EXPECT_EQ(page.at("live_elements"), 0);
  EXPECT_THAT(text_of(page.at("text")), HasSubstr("<script>document.title='pwned'</script>"));
  EXPECT_EQ(ran->schema_errors(), "");
}

}  // namespace
