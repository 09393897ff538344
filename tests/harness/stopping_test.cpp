#include <thread>

#include "tests/support/flaws.hpp"
#include "tests/support/variant.hpp"

namespace {

using namespace foulplay;
using namespace std::chrono_literals;
using testing::HasSubstr;

struct Interruption {
  std::string name;
  Words job;
  int signal = SIGINT;
  bool has_a_server = true;
};

struct Interrupted : testing::TestWithParam<Interruption> {};

TEST_P(Interrupted, WritesPartialReportsAndDoesNotPass) {
  const ScratchFolder folder;
  write_file(folder / "long.toml", "version = 1\nsteps = [{ do = \"wait\", ms = 60000 }]");
  const ServerProcess server = Variant("holdfast slow-logins latency").start();
  Words command = Words{sanitized_foulplay} + GetParam().job + Words{"--out", folder / "out"};
  if (!GetParam().has_a_server) command.front() = optimised_foulplay;
  if (GetParam().has_a_server) command = command + Words{"--profile", "holdfast", "--url", server.url()};
  if (GetParam().name == "replay") command.push_back(folder / "long.toml");
  Child job(command, folder / "output");
  // The folder is made just before the signals are caught.
  while (!std::filesystem::exists(folder / "out")) ASSERT_FALSE(job.wait(10ms));
  std::this_thread::sleep_for(1500ms);
  job.signal(GetParam().signal);
  ASSERT_EQ(job.wait(2min), 3) << end_of_file(folder / "output", 4096);
  EXPECT_EQ(read_json_file(folder / "out/report.json", 1U << 24U).at("partial"), true);
  for (const char* report : {"report.html", "report.md", "junit.xml"})
    EXPECT_THAT(read_file(folder / "out" / report, 1U << 24U), HasSubstr("the run was interrupted")) << report;
}

INSTANTIATE_TEST_SUITE_P(Each, Interrupted,
                         testing::ValuesIn(std::vector<Interruption>{
                             {"review", {"review"}},
                             {"terminated_review", {"review"}, SIGTERM},
                             {"check", {"check"}},
                             {"replay", {"replay"}},
                             {"live_fuzz", {"fuzz", "--live"}, SIGTERM},
                             {"load", {"load", "--bots", "2"}},
                             {"capacity", {"capacity", "--bots", "2", "--threshold", "p99<1s"}},
                             {"fuzz", {"fuzz", "--fresh"}, SIGINT, false},
                             {"bare_review", {"review", "--spawn", "sleep 600"}, SIGINT, false}}),
                         [](const auto& each) { return each.param.name; });

TEST(Time, BoundsAReviewWhichPlaysWhatMattersMostFirst) {
  // However fast the machine, the logins of a whole review would take longer.
  const auto ran = Variant("holdfast limited-logins disband-anyone").run({"review", "--time", "30s"});
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_EQ(ran->report().at("partial"), true);
  EXPECT_THAT(ran->rules_with("violated"), testing::Contains("seat.ownership"));
  EXPECT_THAT(ran->output, HasSubstr("probes were not played"));
}

TEST(Time, ThatIsTooShortNeverPasses) {
  const auto ran = Variant("holdfast").run({"review", "--time", "3s"});
  EXPECT_EXIT_CODE(ran, 3);
  EXPECT_THAT(ran->output, HasSubstr("--time is up"));
}

void expect_our_own_fault(const std::string& variant, const std::string& limit, const std::string& cause) {
  const ServerProcess server = Variant(variant).start();
  const ScratchFolder folder;
  const Ran ran({"prlimit", limit, optimised_foulplay, "review", "--profile", "holdfast", "--url", server.url(),
                 "--out", folder / "out"});
  ASSERT_EQ(ran.exit_code, 3) << ran.output;
  const json::value report = read_json_file(folder / "out/report.json", 1U << 24U);
  EXPECT_THAT(text_of(report.at("problem")), HasSubstr("Foulplay ran out of " + cause));
  EXPECT_THAT(report.at("findings").as_array(), testing::IsEmpty());
}

TEST(Shortage, OfDescriptorsIsOurFault) { expect_our_own_fault("holdfast", "--nofile=48", "file descriptors"); }

TEST(Shortage, OfMemoryIsOurFault) { expect_our_own_fault("holdfast large-state", "--data=30000000", "memory"); }

}  // namespace
