#include "tests/support/variant.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;

TEST(Deaths, ALateOneIsOneFindingThatBlamesItsOwnInputAndReplays) {
  const Variant late("holdfast a-late-handler-throws");
  const auto ran = late.run_spawned({"review"});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_EQ(ran->report().at("findings").as_array().size(), 1) << ran->output;
  for (const json::value& finding : ran->findings()) {
    EXPECT_THAT(text_of(finding.at("sent")), HasSubstr("gift"));
    EXPECT_EQ(finding.at("reproducible"), true);
    const auto replayed = late.run({"replay", text_of(finding.at("scenario"))});
    EXPECT_EXIT_CODE(replayed, 1);
  }
}

TEST(Deaths, OneThatCannotBeTriedAgainSaysThatItIsNotReproducible) {
  const auto ran = Variant("holdfast a-late-handler-throws").run({"review", "--only", "server.alive"});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_EQ(ran->report().at_pointer("/findings/0/reproducible"), false);
  EXPECT_THAT(ran->output, HasSubstr("not reproducible"));
  EXPECT_EQ(ran->schema_errors(), "");
}

TEST(Deaths, AServerThatListensBeforeItIsReadyIsNotTakenForDead) {
  const auto ran = Variant("holdfast listens-before-it-is-ready").run_spawned({"review", "--only", "seat.ownership"});
  EXPECT_EXIT_CODE(ran, 0);
}

TEST(Deaths, AServerWithTwentyCrashesGetsItsWholeReview) {
  const auto ran = Variant("holdfast twenty-crashes strike-own-troops").run_spawned({"review"});
  EXPECT_THAT(ran->rules_with("violated"), testing::UnorderedElementsAre("server.alive", "seat.friendly-fire"))
      << ran->output;
  EXPECT_THAT(ran->output, testing::Not(HasSubstr("died before")));
  std::set<std::string> sites;
  for (const json::value& finding : ran->findings()) {
    if (finding.at("rule") == "server.alive") sites.insert(text_of(finding.at("died_at")));
  }
  EXPECT_EQ(sites.size(), 20) << ran->output;
}

}  // namespace
