// Small games, sound and flawed: one for each wire that is not plain JSON, a shared world, and Plots.
#include <gmock/gmock.h>

#include "tests/support/flaws.hpp"
#include "tests/support/program.hpp"

namespace {

using namespace foulplay;

std::unique_ptr<Ran> on_a_wire(const std::string& game, const std::string& flaw, const Words& job,
                               const std::string& programs = BIN_DIR) {
  const std::string stem = SOURCE_DIR "/tests/interop/" + ((game == "colyseus_schema" ? "peers/" : "wires/") + game);
  return Ran::foulplay(
      job + Words{"--profile", stem + ".toml", "--spawn", "FLAW=" + flaw + " exec node '" + stem + ".js'"}, programs);
}

struct SoundWire : testing::TestWithParam<std::string> {};

TEST_P(SoundWire, PassesAReview) {
  const auto ran = on_a_wire(GetParam(), "", {"review"});
  EXPECT_EXIT_CODE(ran, 0);
  EXPECT_THAT(ran->rules_with("held"), testing::IsSupersetOf({"input.range", "server.alive"})) << ran->output;
}

TEST_P(SoundWire, IsCheckedFuzzedAndLoadedUnderTheSanitizers) {
  const auto checked = on_a_wire(GetParam(), "", {"check"}, ASAN_BIN_DIR);
  EXPECT_EXIT_CODE(checked, 0);
  const auto fuzzed =
      on_a_wire(GetParam(), "", {"fuzz", "--live", "--fresh", "--runs", "24", "--time", "5m"}, ASAN_BIN_DIR);
  EXPECT_THAT(fuzzed->findings(), testing::IsEmpty()) << fuzzed->output;
  EXPECT_THAT(fuzzed->rules_with("held"), testing::Contains("server.alive")) << fuzzed->output;
  const auto loaded = on_a_wire(
      GetParam(), "", {"load", "--bots", "8", "--refereed", "2", "--duration", "2s", "--rate", "4"}, ASAN_BIN_DIR);
  EXPECT_EXIT_CODE(loaded, 0);
  EXPECT_GT(loaded->report().at_pointer("/figures/commands_settled").as_int64(), 20) << loaded->output;
}

INSTANTIATE_TEST_SUITE_P(Each, SoundWire,
                         testing::Values("protobuf", "delimited", "packed", "msgpack", "world", "colyseus_schema"),
                         named_after_flaw);

// The game, its flaw, and the rule that this breaks.
using WireFlaw = std::array<std::string, 3>;
const std::vector<WireFlaw> wire_flaws{{"protobuf", "nan-heading", "input.type"},
                                       {"protobuf", "open-enum", "input.range"},
                                       {"protobuf", "checks-first-ship", "seat.ownership"},
                                       {"protobuf", "shows-cargo", "view.hidden"},
                                       {"protobuf", "empty-oneof", "server.alive"},
                                       {"delimited", "parse-int", "input.type"},
                                       {"delimited", "separator-in-name", "input.relay"},
                                       {"delimited", "move-any-beast", "seat.ownership"},
                                       {"delimited", "price-of-one", "economy.affordable"},
                                       {"delimited", "counts-no-fields", "server.alive"},
                                       {"packed", "coins-wrap", "economy.affordable"},
                                       {"packed", "claims-anywhere", "command.requires"},
                                       {"packed", "flat-price", "economy.ledger"},
                                       {"packed", "signed-seeds", "input.range"},
                                       {"packed", "trusts-length", "server.alive"},
                                       {"msgpack", "token-prefix", "seat.auth"},
                                       {"msgpack", "trusts-ext-length", "server.alive"},
                                       {"world", "clamps-anything", "input.relay"},
                                       {"world", "negative-gift", "input.range"},
                                       {"world", "trusts-speaker", "seat.identity"},
                                       {"world", "assumes-an-array", "server.alive"},
                                       {"colyseus_schema", "shelves-any-pot", "seat.ownership"},
                                       {"colyseus_schema", "shelf-off-by-one", "input.range"},
                                       {"colyseus_schema", "fires-on-credit", "economy.affordable"},
                                       {"colyseus_schema", "shows-every-glaze", "view.hidden"}};

TEST(Plots, ACommandBeforeTheGreetingIsNamedAsTheKiller) {
  const auto ran = on_a_wire("plots", "assumes-a-greeting", {"review", "--only", "server.alive"});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_THAT(ran->output, testing::HasSubstr(R"(0 of its greetings done, which sent {"t":"reap"})"));
}

TEST(Plots, PlayGoesOnAfterABadValueWasTaken) {
  const auto ran = on_a_wire("plots", "keeps-any-crop", {"review", "--only", "input.range,server.alive"});
  EXPECT_THAT(ran->rules_with("violated"), testing::ElementsAre("input.range", "server.alive")) << ran->output;
  EXPECT_THAT(ran->output, testing::HasSubstr("and then legal play"));
}

TEST(Plots, AnErrorThatIsOnlyPrintedIsFound) {
  const auto sound = on_a_wire("plots", "", {"review", "--only", "server.error"});
  EXPECT_EXIT_CODE(sound, 0);
  const auto ran = on_a_wire("plots", "reads-null", {"review", "--only", "server.error"});
  ASSERT_EQ(ran->exit_code, 1) << ran->output;
  EXPECT_THAT(text_of(ran->report().at_pointer("/findings/0/sent")), testing::HasSubstr("null"));
}

struct FlawedWire : testing::TestWithParam<WireFlaw> {};

TEST_P(FlawedWire, BreaksItsRule) {
  const auto& [game, flaw, rule] = GetParam();
  const auto ran = on_a_wire(game, flaw, {"review", "--only", rule, "--fail-fast"});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_THAT(ran->rules_with("violated"), testing::Contains(rule)) << ran->output;
}

INSTANTIATE_TEST_SUITE_P(Each, FlawedWire, testing::ValuesIn(wire_flaws),
                         [](const auto& each) { return test_name(each.param[0] + '_' + each.param[1]); });

}  // namespace
