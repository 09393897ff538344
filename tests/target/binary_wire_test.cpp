#include "tests/support/flaws.hpp"
#include "tests/support/program.hpp"

namespace {

// PATH has only what keeps the server, so no Node.
TEST(BinarySound, HoldsEveryRuleThatItsLayoutLetsBeTested) {
  const foulplay::ScratchFolder folder;
  std::filesystem::create_directory(folder / "bin");
  for (const std::string tool : {"sh", "sleep"}) std::filesystem::create_symlink("/bin/" + tool, folder / "bin" / tool);
  const Ran ran({"env", "PATH=" + (folder / "bin").string(), optimised_foulplay, "review", "--profile",
                 "reference-binary", "--out", folder / "out"});
  ASSERT_EQ(ran.exit_code, 0) << ran.output;
  const auto report = boost::json::parse(foulplay::read_file(folder / "out/report.json", 1U << 24U));
  Words held;
  for (const auto& rule : report.at("rules").as_array()) {
    if (rule.at("verdict") == "held") held.push_back(foulplay::text_of(rule.at("id")));
  }
  EXPECT_THAT(held, testing::IsSupersetOf({"close.malformed", "message.atomic", "close.binary", "close.size", "ack.cap",
                                           "input.range", "rate.limit", "seat.ownership", "view.hidden"}));
}

struct BinaryFlaw : testing::TestWithParam<std::string> {};

TEST_P(BinaryFlaw, IsFoundByAReview) {
  const std::string rule(flaw_entry(GetParam()).rule);
  const auto ran =
      Ran::foulplay({"review", "--profile", "reference-binary", "--flaw", GetParam(), "--only", rule}, BIN_DIR);
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_THAT(ran->rules_with("violated"), testing::Contains(rule));
}

// tests/measure/binary-flaws goes through them all.
INSTANTIATE_TEST_SUITE_P(Some, BinaryFlaw,
                         testing::ValuesIn(binary_only_flaws() +
                                           Words{"ack-cap-missing", "binary-read-as-text", "trusts-owner-id"}),
                         named_after_flaw);

Ran binary_fuzzer_run(const Words& environment) {
  const foulplay::ScratchFolder folder;
  std::filesystem::create_directory(folder / "seeds");
  return Ran(Words{"env", "FOULPLAY_SEEDS=" + (folder / "seeds").string()} + environment +
             Words{std::string(BIN_DIR) + "/foulplay-fuzz-binary", "-seed=1", "-runs=5000",
                   "-artifact_prefix=" + (folder / "").string(), folder / "seeds"});
}

TEST(BinaryFuzzer, FindsNothingInTheSoundTarget) {
  const Ran ran = binary_fuzzer_run({});
  EXPECT_EQ(ran.exit_code, 0) << ran.output;
  EXPECT_THAT(ran.output, testing::HasSubstr("Done 5000 runs"));
}

TEST(BinaryFuzzer, FindsEachFlawOfTheBinaryReader) {
  for (const std::string& flaw : binary_only_flaws()) {
    EXPECT_THAT(binary_fuzzer_run({"FOULPLAY_FLAW=" + flaw}).output,
                testing::HasSubstr("a malformed message does more than close"))
        << flaw;
  }
}

}  // namespace
