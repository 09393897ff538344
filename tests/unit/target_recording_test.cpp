#include "target/identity/build.hpp"
#include "target/match/recording.hpp"
#include "tests/support/bench.hpp"

namespace {

struct RecordedSale : Bench {
  RecordedSale() {
    BenchClient& client = join(0);
    tick(10);
    EXPECT_EQ(order(client, {{"t", "marketSell"}, {"good", "crystal"}, {"qty", 2}}), "ok");
    settled_at = client.number("/tick");
    tick(3);
    text = core.recordings().at(0);
  }

  void swap(std::string_view old_part, std::string_view new_part) {
    text.replace(text.find(old_part), old_part.size(), new_part);
  }
  std::string apply_tick(std::int64_t ticks_late) const {
    return "\"applyTick\":" + std::to_string(settled_at - 1 + ticks_late) + ',';
  }
  target::match::ReplayResult replayed() const { return target::match::replay(text); }
  std::string refusal() const {
    try {
      replayed();
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
    return "";
  }

  std::int64_t settled_at = 0;
  std::string text;
};

TEST_F(RecordedSale, NamesTheBuildWhichReplaysItWithoutRemark) {
  const json::value header = json::parse(text.substr(0, text.find('\n')));
  EXPECT_EQ(header.at("format"), 2);
  EXPECT_EQ(foulplay::text_of(header.at("build")), target::engine_build());
  EXPECT_THAT(std::string(target::engine_build()), testing::MatchesRegex("[0-9.]+\\+[0-9a-f]{12}"));
  EXPECT_EQ(replayed().other_build, "");
  EXPECT_EQ(replayed().first_difference, std::nullopt);
}

TEST_F(RecordedSale, AppliesAtItsApplyTick) {
  swap(apply_tick(0), apply_tick(-2));
  EXPECT_EQ(replayed().first_difference, settled_at - 2);
  swap("applyTick", "tick");
  EXPECT_THAT(refusal(), testing::HasSubstr("`applyTick`"));
}

TEST_F(RecordedSale, FromAnotherBuildReplaysAndSaysSo) {
  swap(target::engine_build(), "0.0.9+abc");
  const auto names_both =
      testing::HasSubstr("another build, 0.0.9+abc; this is " + std::string(target::engine_build()));
  EXPECT_THAT(replayed().other_build, names_both);
  EXPECT_EQ(replayed().first_difference, std::nullopt);
  swap("\"engine\":1", "\"engine\":2");
  EXPECT_THAT(refusal(), names_both);
}

TEST_F(RecordedSale, IsRefusedWithABadBuildOrALaterFormat) {
  swap(target::engine_build(), "\\u001b[2J");
  EXPECT_THAT(refusal(), testing::StartsWith("1: `build`"));
  swap("\"build\"", "\"built\"");
  EXPECT_THAT(refusal(), testing::StartsWith("1: `build`"));
  swap("\"format\":2", "\"format\":3");
  EXPECT_THAT(refusal(), testing::HasSubstr("formats 1 and 2"));
}

}  // namespace
