#include "tests/support/flaws.hpp"
#include "tests/support/program.hpp"

namespace {

using namespace foulplay;

const std::string holdfast = std::string(SOURCE_DIR) + "/tests/interop/holdfast/";

std::unique_ptr<Ran> review(const Words& node_arguments, const Words& flags = {}) {
  const ServerProcess server(Words{"env", "PORT=0", "node"} + node_arguments);
  return Ran::foulplay(
      Words{"review", "--profile", std::string(SOURCE_DIR) + "/harness/profiles/holdfast.toml", "--url", server.url()} +
          flags,
      BIN_DIR);
}

TEST(Holdfast, TheSoundServerHoldsEveryRuleThatItsProfileSpeaksOf) {
  const auto ran = review({holdfast + "server.js"});
  EXPECT_EXIT_CODE(ran, 0);
  EXPECT_THAT(
      ran->rules_with("not applicable"),
      testing::UnorderedElementsAreArray(Words{"ack.cap", "seat.role", "seat.turn", "view.existence", "order.selection",
                                               "order.tick", "order.coalesce", "core.deterministic", "seat.phase",
                                               "room.member", "room.admission", "server.error"}));
}

TEST(Holdfast, AServerThatRefusesEverythingDoesNotPass) {
  const auto ran = review({holdfast + "flawed.js", "refuses-everything", holdfast + "unusable.js"});
  EXPECT_EXIT_CODE(ran, 3);
  EXPECT_THAT(ran->rules_with("held"), testing::IsEmpty());
}

TEST(Holdfast, ARefusedFoulIsNotBlamedForWhatAnotherRefusalChanged) {
  const ScratchFolder folder;
  write_file(folder / "s.toml", R"(version = 1
    steps = [{ do = "send", calls = ["fortify"] }, { do = "check" },
             { do = "send", calls = [{ command = "march", args = { troops = ["@rival/troop/0"] } }, "fortify"] }])");
  const ServerProcess server(
      {"env", "PORT=0", "node", holdfast + "flawed.js", "fortify-builds-before-paying", holdfast + "more_flaws.js"});
  const auto ran = Ran::foulplay({"replay", folder / "s.toml", "--profile", "holdfast", "--url", server.url()});
  EXPECT_THAT(ran->rules_with("violated"), testing::ElementsAre("refusal.inert")) << ran->output;
}

TEST(Holdfast, ADeathNamesTheInput) {
  const auto ran = review({holdfast + "flawed.js", "null-message-crashes"});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_THAT(ran->rules_with("violated"), testing::ElementsAre("server.alive"));
  EXPECT_NE(ran->report().at_pointer("/findings/0/sent"), "");
}

struct Flaw {
  std::string table;
  std::string name;
  std::string rule;
};

const std::vector<Flaw> flaws{
    {"flaws.js", "disband-anyone", "seat.ownership"},
    {"flaws.js", "march-checks-leader-only", "seat.ownership"},
    {"flaws.js", "recruit-negative-count", "input.range"},
    {"flaws.js", "no-size-limit", "close.size"},
    {"flaws.js", "flood-never-closed", "close.abuse"},
    {"more_flaws.js", "any-ticket-opens", "seat.auth"},
    {"more_flaws.js", "state-lists-tickets", "view.hidden"},
    {"more_flaws.js", "state-lists-all-gold", "view.hidden"},
    {"more_flaws.js", "data-names-the-player", "seat.identity"},
    {"more_flaws.js", "strike-own-troops", "seat.friendly-fire"},
    {"more_flaws.js", "gift-takes-a-string", "input.type"},
    {"more_flaws.js", "inherited-op-crashes", "server.alive"},
    {"more_flaws.js", "recruit-copies-client-fields", "input.relay"},
    {"more_flaws.js", "march-keeps-a-longer-place", "input.relay"},
    {"more_flaws.js", "disband-refunds-repeats", "economy.ledger"},
    {"more_flaws.js", "payment-is-asynchronous", "economy.race"},
    {"more_flaws.js", "fortify-builds-before-paying", "refusal.inert"},
    {"more_flaws.js", "full-army-still-pays", "refusal.inert"},
    {"more_flaws.js", "reconnect-forgets-ids", "seq.replay"},
    {"more_flaws.js", "reconnect-refills-the-rate", "rate.limit"},
    {"more_flaws.js", "reconnect-bails-out-the-broke", "state.unexplained"},
    {"more_flaws.js", "old-connection-stays", "seat.takeover"},
    {"more_flaws.js", "room-shares-one-rate", "ack.fairness"},
    {"more_flaws.js", "unknown-ids-go-unanswered", "ack.answered"},
    {"more_flaws.js", "the-dead-linger", "input.relay"},
};

struct HoldfastFlaw : testing::TestWithParam<Flaw> {};

TEST_P(HoldfastFlaw, BreaksItsRule) {
  const auto ran =
      review({holdfast + "flawed.js", GetParam().name, holdfast + GetParam().table}, {"--only", GetParam().rule});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_THAT(ran->rules_with("violated"), testing::Contains(GetParam().rule));
}

INSTANTIATE_TEST_SUITE_P(Each, HoldfastFlaw, testing::ValuesIn(flaws),
                         [](const auto& each) { return test_name(each.param.name); });

}  // namespace
