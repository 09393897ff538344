#include "tests/support/flaws.hpp"
#include "tests/support/program.hpp"

namespace {

using namespace foulplay;

const std::string folder = SOURCE_DIR "/tests/interop/holdfast/";

std::unique_ptr<Ran> review(const Words& node_arguments, const Words& flags = {}) {
  const ServerProcess server(Words{"env", "PORT=0", "node"} + node_arguments);
  return Ran::foulplay(
      Words{"review", "--profile", SOURCE_DIR "/harness/profiles/holdfast.toml", "--url", server.url()} + flags,
      BIN_DIR);
}

TEST(Holdfast, TheSoundServerHoldsEveryRuleThatItsProfileSpeaksOf) {
  const auto ran = review({folder + "server.js"});
  EXPECT_EXIT_CODE(ran, 0);
  EXPECT_THAT(ran->rules_with("not applicable"), testing::UnorderedElementsAreArray(Words{"ack.cap"}));
}

TEST(Holdfast, AServerThatRefusesEverythingDoesNotPass) {
  const auto ran = review({folder + "flawed.js", "refuses-everything", folder + "unusable.js"});
  EXPECT_EXIT_CODE(ran, 3);
  EXPECT_THAT(ran->rules_with("held"), testing::IsEmpty());
}

TEST(Holdfast, ADeathNamesTheInput) {
  const auto ran = review({folder + "flawed.js", "null-message-crashes"});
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
    {"flaws.js", "disband-anyone", "seat.ownership"},      {"flaws.js", "march-checks-leader-only", "seat.ownership"},
    {"flaws.js", "recruit-negative-count", "input.range"}, {"flaws.js", "no-size-limit", "close.size"},
    {"flaws.js", "flood-never-closed", "close.abuse"},
};

struct HoldfastFlaw : testing::TestWithParam<Flaw> {};

TEST_P(HoldfastFlaw, BreaksItsRule) {
  const auto ran = review({folder + "flawed.js", GetParam().name, folder + GetParam().table});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_THAT(ran->rules_with("violated"), testing::Contains(GetParam().rule));
}

INSTANTIATE_TEST_SUITE_P(Each, HoldfastFlaw, testing::ValuesIn(flaws),
                         [](const auto& each) { return test_name(each.param.name); });

}  // namespace
