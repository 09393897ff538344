#include "harness/model/rules.hpp"
#include "tests/support/flaws.hpp"
#include "tests/support/program.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;

TEST(Review, TheSoundTargetHoldsEveryRule) {
  const auto ran = Ran::foulplay({"review"}, BIN_DIR);
  EXPECT_EXIT_CODE(ran, 0);
  EXPECT_THAT(ran->rules_with("held"),
              testing::UnorderedElementsAreArray(
                  Words{"seat.ownership", "seat.identity",    "economy.affordable", "input.range",
                        "close.framing",  "close.binary",     "close.malformed",    "message.atomic",
                        "close.size",     "close.abuse",      "flood.ping",         "ack.answered",
                        "ack.cap",        "ack.fairness",     "server.alive",       "seat.auth",
                        "seat.takeover",  "seat.role",        "seat.friendly-fire", "view.hidden",
                        "view.existence", "input.type",       "input.relay",        "economy.ledger",
                        "economy.race",   "refusal.inert",    "command.effect",     "state.unexplained",
                        "seq.replay",     "rate.limit",       "order.selection",    "order.tick",
                        "order.coalesce", "flow.slow-reader", "close.spurious",     "refusal.reason",
                        "server.stall",   "ws.handshake",     "ws.close",           "ws.ping",
                        "room.member",    "room.admission",   "room.leftover",      "command.ruling"}));
  EXPECT_EQ(ran->report().at("version"), 1);
}

struct FlawLive : testing::TestWithParam<std::string> {};

TEST_P(FlawLive, IsFoundAndReplaysOnlyWithTheFlaw) {
  const std::string rule(flaw_entry(GetParam()).rule);
  const auto ran = Ran::foulplay({"review", "--flaw", GetParam(), "--only", rule, "--fail-fast"}, BIN_DIR);
  EXPECT_EXIT_CODE(ran, 1);
  ASSERT_THAT(ran->rules_with("violated"), testing::Contains(rule));
  const auto flawed = Ran::foulplay({"replay", ran->saved(rule), "--flaw", GetParam()}, BIN_DIR);
  EXPECT_THAT(flawed->rules_with("violated"), testing::Contains(rule)) << flawed->output;
  const auto sound = Ran::foulplay({"replay", ran->saved(rule)}, BIN_DIR);
  EXPECT_EXIT_CODE(sound, 0);
}

INSTANTIATE_TEST_SUITE_P(Each, FlawLive, testing::ValuesIn(reviewable_flaws()), named_after_flaw);

TEST(Review, AClosedPortIsInconclusive) {
  const std::string url =
      ServerProcess({std::string(BIN_DIR) + "/foulplay-target", "--port", "0", "--host", "127.0.0.77"}).url();
  const auto ran = Ran::foulplay({"review", "--url", url});
  EXPECT_EXIT_CODE(ran, 3);
  EXPECT_THAT(ran->output, HasSubstr("Connection refused"));
}

TEST(Cli, BadUsageExitsTwoWithTheCause) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"review", "--flaw", "none-such"}, "no flaw is called none-such"},
      {{"review", "--profile", "/none.toml"}, "/none.toml: cannot be read"},
      {{"load", "--duration", "soon"}, "--duration: expected a duration"},
      {{"review", "--frobnicate"}, "--frobnicate"}};
  for (const auto& [arguments, cause] : cases) {
    const auto ran = Ran::foulplay(arguments);
    EXPECT_EXIT_CODE(ran, 2);
    EXPECT_THAT(ran->output, HasSubstr(cause));
  }
}

TEST(Target, RefusesAFlawOffLoopback) {
  // The refusal comes before any socket is made.
  const Ran ran({std::string(BIN_DIR) + "/foulplay-target", "--host", "192.0.2.1", "--flaw", "trusts-owner-id"});
  EXPECT_EQ(ran.exit_code, 2);
  EXPECT_THAT(ran.output, HasSubstr("loopback"));
}

TEST(Target, ItsThreadsDoNotRaceAndItShutsDownCleanly) {
  ServerProcess server({std::string(TSAN_BIN_DIR) + "/foulplay-target", "--port", "0"});
  const auto ran = Ran::foulplay({"review", "--profile", "reference", "--url", server.url(), "--only",
                                  "seat,close,flood,ack.cap,ack.fairness,rate,seq"});
  EXPECT_EXIT_CODE(ran, 0);
  server.child().signal(SIGINT);
  EXPECT_EQ(server.child().wait(std::chrono::minutes(1)), 0) << server.output();
}

TEST(Target, RecordsAMatchThatReplays) {
  const ScratchFolder folder;
  ServerProcess server({std::string(ASAN_BIN_DIR) + "/foulplay-target", "--port", "0", "--record", folder / "matches"});
  Ran::foulplay({"load", "--url", server.url(), "--bots", "2", "--duration", "1s", "--rate", "15"});
  server.child().signal(SIGINT);
  ASSERT_EQ(server.child().wait(std::chrono::minutes(1)), 0) << server.output();
  EXPECT_THAT(read_file(folder / "matches/m1.jsonl", 1U << 20U), HasSubstr("\"command\""));
  EXPECT_THAT(Ran({std::string(ASAN_BIN_DIR) + "/foulplay-target", "replay", folder / "matches/m1.jsonl"}).output,
              HasSubstr("every digest matches"));
}

TEST(Rules, EachIsExplainedAndHasASeededFlaw) {
  const Ran ran({std::string(BIN_DIR) + "/foulplay", "rules"});
  for (const RuleInfo& rule : all_rules()) {
    EXPECT_THAT(ran.output, HasSubstr(std::string(rule.id) + " ("));
    // The target has no turns, rooms, accounts, goods or conditions, one lock and no errors to own up to, and Beast
    // does its handshakes. Those rules, and the game's own, fire on the other games or on literal Histories.
    const RuleSet elsewhere{"seat.turn",           "seat.phase",     "room.member",      "room.admission",
                            "server.stall",        "server.error",   "command.requires", "command.once",
                            "command.cooldown",    "command.reach",  "command.undo",     "move.speed",
                            "input.owned",         "view.audience",  "room.leftover",    "economy.conserved",
                            "workflow.terms",      "workflow.order", "workflow.party",   "invariant.always",
                            "invariant.sometimes", "seat.distinct",  "command.ensures",  "state.kept",
                            "turn.limit",          "room.linger",    "command.ruling"};
    if (elsewhere.contains(rule.id) || rule.id.starts_with("ws.")) continue;
    EXPECT_GT(std::ranges::count(target::flaw_catalogue(), rule.id, &target::FlawEntry::rule), 0) << rule.id;
  }
  EXPECT_GE(reviewable_flaws().size() * 4, target::flaw_catalogue().size() * 3);
}

}  // namespace
