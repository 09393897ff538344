// Flaws before and around the match.
#include "tests/support/flaws.hpp"
#include "tests/support/variant.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;

const std::string porch = SOURCE_DIR "/tests/interop/peers/porch";

std::unique_ptr<Ran> on_the_porch(const std::string& flaw, const Words& job, const std::string& programs = BIN_DIR,
                                  const std::string& profile = porch + ".toml") {
  return Ran::foulplay(job + Words{"--profile", profile, "--spawn", "FLAW=" + flaw + " exec node '" + porch + ".js'"},
                       programs);
}

// It gets in only by following the redirect, and by sending each cookie no further than its scope.
TEST(SoundPorch, HoldsAroundTheMatchUnderTheSanitizers) {
  const auto ran = on_the_porch("", {"review"}, ASAN_BIN_DIR);
  EXPECT_EXIT_CODE(ran, 0);
  EXPECT_THAT(ran->rules_with("held"), testing::IsSupersetOf({"ws.handshake", "ws.close", "ws.ping", "room.admission",
                                                              "room.member", "room.leftover", "server.stall"}));
}

TEST(SoundPorch, IsPlayedWithCompression) {
  const ScratchFolder folder;
  write_file(folder / "p.toml",
             read_file(porch + ".toml", 1U << 20U) + "[wire]\ncompression = \"permessage-deflate\"\n");
  const auto ran = on_the_porch("", {"review", "--only", "close,input.range"}, BIN_DIR, folder / "p.toml");
  EXPECT_EXIT_CODE(ran, 0);
  // Only a connection that has agreed to it gets this flaw.
  const auto flawed =
      on_the_porch("inflates-without-limit", {"review", "--only", "close.size"}, BIN_DIR, folder / "p.toml");
  EXPECT_THAT(flawed->output, HasSubstr("close.size (fragmented)"));
}

struct PorchFlaw {
  std::string name;
  std::string rule;
  std::string sent;
};

struct FlawedPorch : testing::TestWithParam<PorchFlaw> {};

TEST_P(FlawedPorch, IsBlamedOnItsInputAndReplaysOnlyWithTheFlaw) {
  const auto& [flaw, rule, sent] = GetParam();
  const auto ran = on_the_porch(flaw, {"review", "--only", rule});
  ASSERT_THAT(ran->rules_with("violated"), testing::ElementsAre(rule)) << ran->output;
  EXPECT_THAT(text_of(ran->report().at_pointer("/findings/0/sent")), HasSubstr(sent));
  EXPECT_EQ(on_the_porch(flaw, {"replay", ran->saved(rule)})->exit_code, 1);
  EXPECT_EQ(on_the_porch("", {"replay", ran->saved(rule)})->exit_code, 0);
}

INSTANTIATE_TEST_SUITE_P(Each, FlawedPorch,
                         testing::ValuesIn(std::vector<PorchFlaw>{
                             {"forgets-refused-sockets", "server.alive", "a handshake"},
                             {"trusts-login-body", "server.alive", "post /auth/login"},
                             {"trims-any-name", "server.alive", "hello"},
                             {"client-says-goodbye", "server.alive", "goodbye"},
                             {"key-is-optional", "room.member", R"("t":"add")"},
                             {"counts-seats-early", "room.admission", "(room"},
                             {"spends-ticket-late", "room.admission", "(ticket)"},
                             {"seats-the-departed", "room.leftover", "in the middle of the joining"},
                             {"seats-twice", "room.leftover", "the last join step twice"},
                             {"limits-size-late", "close.size", ""},
                             {"inflates-without-limit", "close.size", "compressed"},
                             {"slow-origin-check", "server.stall", "spaces in Origin"}}),
                         [](const auto& each) { return test_name(each.param.name); });

}  // namespace
