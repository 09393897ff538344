// An adapter that fails is our fault, and never the server's.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include <thread>

#include "tests/support/flaws.hpp"
#include "tests/support/variant.hpp"

namespace {

using namespace foulplay;

class HostileAdapterRun {
 public:
  // The server has a flaw, so that there is a finding to be kept back.
  HostileAdapterRun(const std::string& way, int frames, const Words& job) {
    write_file(folder_ / "p.toml", fmt::format(R"(version = 1
      extends = "holdfast"
      [adapter]
      command = ["node", "{}/tests/adapter/hostile.js", "{}", "{}", "ids"]
      timeout = "5s")",
                                               SOURCE_DIR, way, frames));
    ran = Ran::foulplay(
        job + Words{"--profile", folder_ / "p.toml", "--spawn", Variant("holdfast disband-anyone").command()});
  }

  // The adapter's processes, and their children.
  Words survivors() const {
    std::istringstream ids(read_file(folder_ / "ids", 4096));
    Words living;
    for (std::string id; ids >> id;) {
      const auto lives = [&] {
        std::string state;
        return std::getline(std::ifstream("/proc/" + id + "/stat"), state) && state.find(") Z ") == std::string::npos;
      };
      for (int tries = 0; tries < 500 && lives(); ++tries) std::this_thread::sleep_for(std::chrono::milliseconds(10));
      if (lives()) living.push_back(id);
    }
    return living;
  }

  std::unique_ptr<Ran> ran;

 private:
  ScratchFolder folder_;
};

// A way to fail, and what the run must say of it.
using AdapterFault = std::pair<std::string, std::string>;
const std::vector<AdapterFault> adapter_faults{{"dies", "ended with status 7"},
                                               {"is-killed", "ended by signal 9"},
                                               {"hangs", "gave no answer within 5 s"},
                                               {"stops-reading", "gave no answer within 5 s"},
                                               {"endless-line", "a line of over 16 MiB"},
                                               {"endless-lines", "more than it was asked for"},
                                               {"endless-errors", "gave no answer within 5 s"},
                                               {"rubbish", "no JSON object"},
                                               {"wrong-answer", "no list of `messages`"}};

struct HostileAdapter : testing::TestWithParam<AdapterFault> {};

TEST_P(HostileAdapter, EndsAReviewWithItsWordsAndNoFinding) {
  const HostileAdapterRun run(GetParam().first, 400, {"review", "--only", "seat.ownership"});
  EXPECT_EXIT_CODE(run.ran, 3);
  EXPECT_THAT(run.ran->output, testing::HasSubstr(GetParam().second));
  EXPECT_THAT(run.ran->output, testing::HasSubstr("my last words"));
  EXPECT_THAT(run.ran->findings(), testing::IsEmpty());
  EXPECT_THAT(run.ran->everything(), testing::Not(testing::ContainsRegex("ticket was <[^[]|\x1B")));
  EXPECT_THAT(run.survivors(), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Each, HostileAdapter, testing::ValuesIn(adapter_faults),
                         [](const auto& each) { return test_name(each.param.first); });

TEST(HostileAdapters, OneThatFailsAtOnceIsBadUsage) {
  for (const auto& [way, said] : {AdapterFault{"dies", "status 7"}, {"wrong-version", "does not speak version 1"}}) {
    const HostileAdapterRun run(way, 0, {"review"});
    EXPECT_EXIT_CODE(run.ran, 2);
    EXPECT_THAT(run.ran->output, testing::AllOf(testing::HasSubstr("p.toml:4: adapter.command"),
                                                testing::HasSubstr(said), testing::HasSubstr("my last words")));
    EXPECT_THAT(run.survivors(), testing::IsEmpty());
  }
}

TEST(HostileAdapters, OneThatDiesEndsFuzzingAndLoadToo) {
  for (const Words& job : {Words{"fuzz", "--live", "--time", "5m"},
                           Words{"load", "--bots", "8", "--refereed", "2", "--threads", "2", "--duration", "5m"}}) {
    const HostileAdapterRun run("dies", 100, job);
    EXPECT_EXIT_CODE(run.ran, 3);
    EXPECT_THAT(run.ran->output, testing::HasSubstr("ended with status 7"));
    EXPECT_THAT(run.ran->findings(), testing::IsEmpty());
    EXPECT_THAT(run.survivors(), testing::IsEmpty());
  }
}

TEST(NodePackage, PassesItsOwnTests) {
  const Ran ran(
      {"node", "--test", SOURCE_DIR "/tests/adapter/serve.test.js", SOURCE_DIR "/tests/adapter/colyseus.test.js"});
  EXPECT_EQ(ran.exit_code, 0) << ran.output;
}

}  // namespace
