#include "tests/support/bench.hpp"
#include "tests/support/program.hpp"

namespace {

// The sanitized core records a match in which a ship jumps and a worker is recycled.
struct ReplayProgram : Bench {
  ReplayProgram() {
    BenchClient& client = join(0);
    EXPECT_EQ(order(client, {{"t", "jump"}, {"ship", "u5"}, {"x", 7}, {"y", 9}}), "ok");
    EXPECT_EQ(order(client, {{"t", "recycle"}, {"ids", json::array{"u1"}}}), "ok");
    tick(40);
    foulplay::write_file(file, core.recordings().at(0));
  }

  foulplay::ScratchFolder folder;
  std::string file = folder / "m1.jsonl";
};

TEST_F(ReplayProgram, SaysWhenTheBuildIsAnother) {
  const Ran same({ASAN_BIN_DIR "/foulplay-target", "replay", file});
  EXPECT_EQ(same.output, "44 ticks replayed; every digest matches\n");
  const Ran other({BIN_DIR "/foulplay-target", "replay", file});
  EXPECT_EQ(other.exit_code, 0);
  EXPECT_THAT(other.output,
              testing::AllOf(testing::StartsWith("recorded by another build"), testing::EndsWith(same.output)));
}

TEST_F(ReplayProgram, TracesEntitiesThatNobodySaw) {
  const Ran ran({std::string(ASAN_BIN_DIR) + "/foulplay-target", "replay", "--trace", "u15", "--trace", "u5", file,
                 "--trace", "u1", "--trace", "u999"});
  EXPECT_EQ(ran.exit_code, 0) << ran.output;
  for (const char* line : {R"(tick 0: {"id":"u15","kind":"base","owner":"p2",)",
                           R"(tick 3: {"id":"u5","kind":"ship","owner":"p1","x":7,"y":9,)", "tick 33: u1 is gone",
                           "u999 is not alive at the end"}) {
    EXPECT_THAT(ran.output, testing::HasSubstr(line));
  }
}

}  // namespace
