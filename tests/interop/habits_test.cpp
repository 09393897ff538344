// Sound servers with the habits of real ones, and flaws behind those habits.
#include "tests/support/flaws.hpp"
#include "tests/support/variant.hpp"

namespace {

using namespace foulplay;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Words variants_of(const std::string& game, const Words& habits) {
  Words names;
  for (const std::string& habit : habits) names.emplace_back(game).append(" ").append(habit);
  return names;
}

struct SoundVariant : testing::TestWithParam<std::string> {};

TEST_P(SoundVariant, Passes) {
  // These rules bring in the attacks on workflows, which take minutes behind a slow habit. tests/measure plays them.
  const Words briefly =
      GetParam().starts_with("emberhold") ? Words{"--skip", "economy.conserved,workflow,invariant,server"} : Words{};
  const auto ran = Variant(GetParam()).run(Words{"review"} + briefly);
  EXPECT_EXIT_CODE(ran, 0);
}

// tests/measure/sound-servers plays the rest.
INSTANTIATE_TEST_SUITE_P(Each, SoundVariant,
                         testing::ValuesIn(variants_of("emberhold", {"database chatter uuids"}) +
                                           variants_of("holdfast",
                                                       {"latency", "tick", "jitter", "late-replies", "limited-logins",
                                                        "capped-connections", "dropped-connections", "slow-logins",
                                                        "database", "pauses", "chatter", "pings", "uuids", "wide-ids",
                                                        "large-state", "shuffled-keys"})),
                         named_after_flaw);

// A variant, and the field that moves by itself in it.
using Drift = std::pair<std::string, std::string>;
struct SoundVariantThatDrifts : testing::TestWithParam<Drift> {};

TEST_P(SoundVariantThatDrifts, GetsNoFindingButTheKeyThatWouldSaySo) {
  const auto ran = Variant(GetParam().first).run({"review"});
  const bool promised_otherwise = GetParam().first.starts_with("holdfast");
  EXPECT_EXIT_CODE(ran, promised_otherwise ? 3 : 0);
  EXPECT_EQ(ran->rules_with("inconclusive"), promised_otherwise ? Words{"state.unexplained"} : Words{});
  EXPECT_THAT(ran->output, HasSubstr("drifts = [\"" + GetParam().second + "\"]"));
}

INSTANTIATE_TEST_SUITE_P(Each, SoundVariantThatDrifts,
                         testing::Values(Drift("emberhold income", "gold"), Drift("holdfast income", "gold"),
                                         Drift("holdfast income-in-lumps", "gold"), Drift("holdfast troops-age", "age"),
                                         Drift("holdfast troops-tell-the-time", "now")),
                         [](const auto& each) { return test_name(each.param.first); });

std::unique_ptr<Ran> review_with_drift_declared(const std::string& names, const Words& flags = {}) {
  return Variant(names).with("exact = true", "exact = true\ndrifts = [\"gold\"]").run(Words{"review"} + flags);
}

TEST(DeclaredDrift, IncomeAlonePassesWithTheEconomyJudged) {
  for (const char* names : {"holdfast income", "holdfast income-in-lumps"}) {
    const auto ran = review_with_drift_declared(names);
    EXPECT_EXIT_CODE(ran, 0);
    EXPECT_THAT(ran->rules_with("held"),
                testing::IsSupersetOf({"economy.affordable", "economy.ledger", "economy.race"}));
  }
}

TEST(DeclaredDrift, OverspendingIsStillFound) {
  const auto ran = review_with_drift_declared("holdfast income anything-is-affordable", {"--only", "economy"});
  EXPECT_THAT(ran->rules_with("violated"), testing::IsSupersetOf({"economy.affordable", "economy.race"}))
      << ran->output;
}

// With no income, which may make up one command's overdraft of 1 gold on a busy machine.
TEST(OneFlaw, APriceThatNoCommandChecksIsOneFinding) {
  const auto ran = Variant("holdfast anything-is-affordable").run({"review", "--only", "economy"});
  EXPECT_THAT(ran->rules_with("violated"), testing::IsSupersetOf({"economy.affordable", "economy.race"}))
      << ran->output;
  EXPECT_EQ(ran->report().at("findings").as_array().size(), 1) << ran->output;
}

TEST(DeclaredDrift, ADoubleRefundIsStillFound) {
  const auto ran = review_with_drift_declared("holdfast income disband-refunds-repeats", {"--only", "economy.ledger"});
  EXPECT_THAT(ran->rules_with("violated"), ElementsAre("economy.ledger")) << ran->output;
}

// A variant, and the rule that it breaks.
using HiddenFlaw = std::pair<std::string, std::string>;
struct FlawBehindAHabit : testing::TestWithParam<HiddenFlaw> {};

TEST_P(FlawBehindAHabit, IsStillFound) {
  const auto ran = Variant(GetParam().first).run({"review", "--only", GetParam().second, "--fail-fast"});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_THAT(ran->rules_with("violated"), Contains(GetParam().second));
}

INSTANTIATE_TEST_SUITE_P(Each, FlawBehindAHabit,
                         testing::ValuesIn(std::vector<HiddenFlaw>{
                             {"holdfast latency flood-never-closed", "close.abuse"},
                             {"holdfast tick disband-anyone", "seat.ownership"},
                             {"holdfast jitter payment-is-asynchronous", "economy.race"},
                             {"holdfast income full-army-still-pays", "refusal.inert"},
                             {"holdfast troops-age fortify-builds-before-paying", "refusal.inert"},
                             {"holdfast limited-logins any-ticket-opens", "seat.auth"},
                             {"holdfast capped-connections old-connection-stays", "seat.takeover"},
                             {"holdfast wide-ids march-checks-leader-only", "seat.ownership"},
                             {"holdfast large-state recruit-negative-count", "input.range"},
                             {"holdfast chatter state-lists-all-gold", "view.hidden"},
                             {"holdfast pauses reconnect-forgets-ids", "seq.replay"},
                             {"emberhold hazel kick-not-host", "seat.role"},
                             {"emberhold income buy-negative-qty", "input.range"}}),
                         [](const auto& each) { return test_name(each.param.first); });

TEST(Continuation, AFoulAfterWhichLegalPlayIsRefusedIsALeadAndFailsNothing) {
  const auto ran = Variant("holdfast a-bad-count-jams-the-fort").run({"review", "--only", "input.range"});
  EXPECT_NE(ran->exit_code, 1) << ran->output;
  EXPECT_THAT(ran->output, HasSubstr("recruit could no longer be played after this"));
  EXPECT_THAT(text_of(ran->report().at_pointer("/leads/0/sent")), HasSubstr("count"));
  EXPECT_EQ(ran->schema_errors(), "");
}

TEST(SoundFuzzing, ADropForABurstOfPingsInsideFragmentsIsNoFinding) {
  const ScratchFolder folder;
  write_file(folder / "pings.toml", R"(version = 1
before = "createRoom"
steps = [
  { do = "send", calls = [{ command = "move" }], framing = "fragmented-around-ping", rush = true, times = 101 },
  { do = "check" },
])");
  const auto ran = Variant("emberhold").run({"replay", folder / "pings.toml"});
  EXPECT_NE(ran->exit_code, 2) << ran->output;
  EXPECT_THAT(ran->findings(), IsEmpty()) << ran->output;
}

TEST(SoundFuzzing, FindsNothingInEmberholdAndSaysHowMuchItTested) {
  const auto ran = Variant("emberhold").run({"fuzz", "--live", "--time", "20s"});
  EXPECT_THAT(ran->findings(), IsEmpty()) << ran->output;
  EXPECT_GT(ran->report().at_pointer("/figures/share_of_time_that_tested").to_number<double>(), 0.5);
}

}  // namespace
