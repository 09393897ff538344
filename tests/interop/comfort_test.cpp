// Runs that prove nothing, and must not pass.
#include "tests/support/flaws.hpp"
#include "tests/support/variant.hpp"

namespace {

using namespace foulplay;
using testing::ContainsRegex;
using testing::HasSubstr;

struct Misspelling {
  std::string name;
  std::string right;
  std::string wrong;
  std::string rule;
  std::string error;
};

struct MisspeltPointer : testing::TestWithParam<Misspelling> {};

TEST_P(MisspeltPointer, IsAnErrorWithItsLineAndTheNearestSeen) {
  Variant holdfast("holdfast");
  holdfast.with(GetParam().right, GetParam().wrong);
  for (const Words& job : {Words{"review", "--only", GetParam().rule}, Words{"check"}}) {
    const auto ran = holdfast.run(job);
    EXPECT_EXIT_CODE(ran, 3);
    EXPECT_THAT(text_of(ran->report().at("problem")), ContainsRegex(GetParam().error));
    EXPECT_THAT(ran->rules_with("held"), testing::IsEmpty());
  }
}

INSTANTIATE_TEST_SUITE_P(
    Each, MisspeltPointer,
    testing::ValuesIn(std::vector<Misspelling>{
        {"balance", "\"/gold\"", "\"/glod\"", "economy",
         "edited.toml:30: state.balances.gold: /glod never matched.* /gold$"},
        {"owner", "\"/owner\"", "\"/onwer\"", "seat.ownership", "edited.toml:36: .*/onwer never matched.* /owner$"},
        {"range", "\"/hp\" = [1", "\"/hps\" = [1", "input.relay", "edited.toml:38: .*/hps never matched.* /hp$"},
        {"private", "most = 40", "private = \"/kinds\"", "view.hidden",
         "edited.toml:37: .*/kinds never matched.* /kind$"}}),
    [](const auto& each) { return each.param.name; });

const Words short_fuzz{"fuzz", "--live", "--fresh", "--time", "5s"};

TEST(LiveFuzzing, DoesNotPassWithABalanceThatItCannotRead) {
  const auto ran = Variant("holdfast disband-refunds-repeats").with("\"/gold\"", "\"/glod\"").run(short_fuzz);
  EXPECT_EXIT_CODE(ran, 3);
  EXPECT_THAT(ran->output, HasSubstr("/glod never matched"));
}

TEST(LiveFuzzing, DoesNotPassWithACommandThatNeverWorks) {
  const auto ran = Variant("holdfast disband-anyone").with(R"("op":"disband")", R"("op":"disbnad")").run(short_fuzz);
  EXPECT_EXIT_CODE(ran, 3);
  EXPECT_THAT(ran->output, HasSubstr("a legal disband did not work"));
}

TEST(LiveFuzzing, DoesNotPassWhenMostLoginsAreTurnedAway) {
  const auto ran = Variant("holdfast rare-logins").run(short_fuzz);
  EXPECT_EXIT_CODE(ran, 3);
  EXPECT_THAT(ran->output, HasSubstr("the rest went on getting seats"));
}

}  // namespace
