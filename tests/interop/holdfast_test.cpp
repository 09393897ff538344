#include "tests/support/flaws.hpp"
#include "tests/support/variant.hpp"

namespace {

using namespace foulplay;

TEST(Holdfast, TheSoundServerHoldsEveryRuleThatItsProfileSpeaksOf) {
  const auto ran = Variant("holdfast").run({"review"});
  EXPECT_EXIT_CODE(ran, 0);
  const Words of_other_games{"ack.cap",         "seat.role",   "seat.turn",      "view.existence",
                             "order.selection", "order.tick",  "order.coalesce", "core.deterministic",
                             "seat.phase",      "room.member", "server.error",   "command.requires"};
  const Words of_cheats{"command.cooldown",    "command.ensures",   "command.once",   "command.reach",
                        "command.undo",        "economy.conserved", "input.owned",    "invariant.always",
                        "invariant.sometimes", "move.speed",        "room.leftover",  "seat.distinct",
                        "state.kept",          "view.audience",     "workflow.order", "workflow.party",
                        "workflow.terms",      "turn.limit",        "room.linger",    "command.ruling"};
  EXPECT_THAT(ran->rules_with("not applicable"), testing::UnorderedElementsAreArray(of_other_games + of_cheats));
}

TEST(Holdfast, AServerThatRefusesEverythingDoesNotPass) {
  const auto ran = Variant("holdfast refuses-everything").run({"review"});
  EXPECT_EXIT_CODE(ran, 3);
  EXPECT_THAT(ran->rules_with("held"), testing::IsEmpty());
}

TEST(Holdfast, ARefusedFoulIsNotBlamedForWhatAnotherRefusalChanged) {
  const ScratchFolder folder;
  write_file(folder / "s.toml", R"(version = 1
    steps = [{ do = "send", calls = ["fortify"] }, { do = "check" },
             { do = "send", calls = [{ command = "march", args = { troops = ["@rival/troop/0"] } }, "fortify"] }])");
  const auto ran = Variant("holdfast fortify-builds-before-paying").run({"replay", folder / "s.toml"});
  EXPECT_THAT(ran->rules_with("violated"), testing::ElementsAre("refusal.inert")) << ran->output;
}

TEST(Holdfast, ADeathNamesTheInput) {
  const auto ran = Variant("holdfast null-message-crashes").run({"review"});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_THAT(ran->rules_with("violated"), testing::ElementsAre("server.alive"));
  EXPECT_NE(ran->report().at_pointer("/findings/0/sent"), "");
}

const std::string adapted_profile = SOURCE_DIR "/tests/interop/holdfast/adapted.toml";

std::unique_ptr<Ran> through_an_adapter(const std::string& flaw, const Words& job) {
  return Ran::foulplay(job + Words{"--profile", adapted_profile, "--spawn", Variant("holdfast " + flaw).command()},
                       BIN_DIR);
}

TEST(Holdfast, TheSoundServerHoldsThroughAnAdapter) {
  const auto ran = through_an_adapter("", {"review"});
  EXPECT_EXIT_CODE(ran, 0);
  EXPECT_THAT(ran->rules_with("held"),
              testing::IsSupersetOf({"input.type", "input.range", "close.malformed", "close.size", "message.atomic"}));
}

TEST(Holdfast, AnAdapterServesEveryJob) {
  const auto found = through_an_adapter("gift-takes-a-string", {"review", "--only", "input.type"});
  ASSERT_EQ(found->exit_code, 1) << found->output;
  const auto replayed = through_an_adapter("gift-takes-a-string", {"replay", found->saved("input.type")});
  EXPECT_EXIT_CODE(replayed, 1);
  const auto fuzzed =
      through_an_adapter("disband-anyone", {"fuzz", "--live", "--until", "seat.ownership", "--time", "5m"});
  EXPECT_THAT(fuzzed->rules_with("violated"), testing::Contains("seat.ownership")) << fuzzed->output;
  const auto loaded =
      through_an_adapter("", {"load", "--bots", "12", "--refereed", "2", "--threads", "2", "--duration", "2s"});
  EXPECT_EXIT_CODE(loaded, 0);
  EXPECT_GT(loaded->report().at_pointer("/figures/commands_settled").as_int64(), 30) << loaded->output;
}

TEST(Holdfast, TheLiveFuzzerPinsASilentChangeOnTheRefusalThatMadeIt) {
  const auto ran = Variant("holdfast fortify-builds-before-paying")
                       .run({"fuzz", "--live", "--fresh", "--until", "refusal.inert", "--time", "5m"});
  EXPECT_THAT(ran->rules_with("violated"), testing::Contains("refusal.inert")) << ran->output;
}

struct Flaw {
  std::string name;
  std::string rule;
};

const std::vector<Flaw> flaws{
    {"disband-anyone", "seat.ownership"},
    {"march-checks-leader-only", "seat.ownership"},
    {"recruit-negative-count", "input.range"},
    {"no-size-limit", "close.size"},
    {"flood-never-closed", "close.abuse"},
    {"any-ticket-opens", "seat.auth"},
    {"state-lists-tickets", "view.hidden"},
    {"state-lists-all-gold", "view.hidden"},
    {"data-names-the-player", "seat.identity"},
    {"strike-own-troops", "seat.friendly-fire"},
    {"gift-takes-a-string", "input.type"},
    {"inherited-op-crashes", "server.alive"},
    {"recruit-copies-client-fields", "input.relay"},
    {"march-keeps-a-longer-place", "input.relay"},
    {"disband-refunds-repeats", "economy.ledger"},
    {"payment-is-asynchronous", "economy.race"},
    {"fortify-builds-before-paying", "refusal.inert"},
    {"full-army-still-pays", "refusal.inert"},
    {"reconnect-forgets-ids", "seq.replay"},
    {"reconnect-refills-the-rate", "rate.limit"},
    {"reconnect-bails-out-the-broke", "state.unexplained"},
    {"old-connection-stays", "seat.takeover"},
    {"room-shares-one-rate", "ack.fairness"},
    {"unknown-ids-go-unanswered", "ack.answered"},
    {"the-dead-linger", "input.relay"},
    {"recruits-any-kind", "input.range"},
    {"no-backlog-limit", "flow.slow-reader"},
};

struct HoldfastFlaw : testing::TestWithParam<Flaw> {};

TEST_P(HoldfastFlaw, BreaksItsRule) {
  const auto ran = Variant("holdfast " + GetParam().name).run({"review", "--only", GetParam().rule, "--fail-fast"});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_THAT(ran->rules_with("violated"), testing::Contains(GetParam().rule));
}

INSTANTIATE_TEST_SUITE_P(Each, HoldfastFlaw, testing::ValuesIn(flaws),
                         [](const auto& each) { return test_name(each.param.name); });

}  // namespace
