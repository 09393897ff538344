#include "fuzz/reference/target_core.hpp"
#include "harness/campaign/in_process_runner.hpp"
#include "harness/campaign/review.hpp"
#include "harness/profile/load.hpp"
#include "reports/report.hpp"
#include "tests/support/flaws.hpp"

namespace {

using namespace foulplay;

RunResult review_in_process(const ReviewOptions& options, const Profile& profile = reference_profile()) {
  InProcessRunner runner([] { return std::make_unique<TargetCore>(); }, {.rules = options.rules});
  return review(profile, runner, options);
}

TEST(InProcess, TheSoundCoreHoldsEveryRuleThatCanBeTestedWithoutFrames) {
  const RunResult run = review_in_process({.rules = every_rule()});
  ASSERT_EQ(run.rules.size(), all_rules().size());
  for (const RuleResult& rule : run.rules) {
    const bool applies = why_not_applicable(rule.rule, reference_profile(), Mode::in_process).empty();
    EXPECT_TRUE(rule.verdict == (applies ? Verdict::held : Verdict::not_applicable))
        << rule.rule << terminal_report(run);
  }
  EXPECT_THAT(run.notes, testing::IsEmpty());
}

TEST(InProcess, AWorldThatMovesUndeclaredIsLearntAndNotBlamedOnAFoul) {
  Profile profile = reference_profile();
  profile.state.exact = false;
  for (Command& command : profile.commands) command.later.clear();
  const RunResult run = review_in_process({.rules = {"seat.ownership", "seat.identity"}}, profile);
  EXPECT_TRUE(run.exit_code() == ExitCode::held) << terminal_report(run);
  EXPECT_THAT(run.notes, testing::Contains(testing::HasSubstr("not compared after a move")));
}

struct FlawInProcess : testing::TestWithParam<std::string> {};

TEST_P(FlawInProcess, BreaksItsRule) {
  const target::FlawEntry& entry = flaw_entry(GetParam());
  const Rule rule = rule_named(entry.rule).value();
  const FlawOn flaw(entry.flaw);
  const RunResult run = review_in_process({.rules = {rule}, .fail_fast = true});
  const bool applies = why_not_applicable(rule, reference_profile(), Mode::in_process).empty();
  EXPECT_TRUE(run.rules.at(0).verdict == (applies ? Verdict::violated : Verdict::not_applicable))
      << terminal_report(run);
}

INSTANTIATE_TEST_SUITE_P(Some, FlawInProcess,
                         testing::Values("recycle-skips-ownership", "size-limit-off-by-one", "abuse-never-closes"),
                         named_after_flaw);
INSTANTIATE_TEST_SUITE_P(Long, FlawInProcess, testing::ValuesIn(reviewable_flaws()), named_after_flaw);

}  // namespace
