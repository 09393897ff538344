#include <csignal>
#include <ctime>

#include "harness/play/handshake.hpp"
#include "harness/transport/live.hpp"
#include "tests/support/program.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;

std::string page_at(const std::string& url, const std::string& path) {
  Document page;
  const JoinStep scrape{.method = "GET", .target = Template(path)};
  const json::object no_variables;
  run_errand(parse_address(url), Profile(),
             [&](TaskContext& context) { return fetch(context, scrape, no_variables, page); });
  return text_of(page.body);
}

// 14 bots, at five commands a second for two seconds.
void expect_what_the_server_counted(const ServerProcess& server, const std::string& shards) {
  const auto merged = Ran::foulplay({"merge", shards});
  EXPECT_EQ(merged->report().at_pointer("/figures/commands_settled"), 140) << merged->output;
  EXPECT_THAT(page_at(server.url(), "/metrics"), HasSubstr("\nfoulplay_commands_total 140\n"));
}

struct Launcher : testing::TestWithParam<std::string> {};

TEST_P(Launcher, FourShardsMergeToWhatTheServerCounted) {
  const Words mpich{"mpiexec.mpich", "-hosts", "127.0.0.1", "-launcher", "fork", "-iface", "lo"};
  const Words open_mpi{"mpiexec.openmpi",
                       "--allow-run-as-root",
                       "--oversubscribe",
                       "--bind-to",
                       "none",
                       "--mca",
                       "oob_tcp_if_include",
                       "lo",
                       "--mca",
                       "plm",
                       "isolated",
                       "--mca",
                       "orte_abort_on_non_zero_status",
                       "0"};
  const ServerProcess server({BIN_DIR "/foulplay-target", "--port", "0"});
  const ScratchFolder out;
  const Ran ran((GetParam() == "mpich" ? mpich : open_mpi) + Words{"-n", "4", optimised_foulplay, "load", "--url",
                                                                   server.url(), "--bots", "14", "--duration", "2s",
                                                                   "--out", out / ""});
  SCOPED_TRACE(ran.output);
  expect_what_the_server_counted(server, out / "");
}
INSTANTIATE_TEST_SUITE_P(Mpi, Launcher, testing::Values("mpich", "open_mpi"),
                         [](const auto& each) { return each.param; });

TEST(Shards, OneThatIsMissingOrLateMakesTheResultPartial) {
  const ServerProcess server({BIN_DIR "/foulplay-target", "--port", "0"});
  const auto shard = [&](const std::string& which, const std::string& duration) {
    return Ran::foulplay({"load", "--url", server.url(), "--bots", "4", "--duration", duration, "--shard", which},
                         BIN_DIR);
  };
  const auto first = shard("0/2", "2s");
  const auto missing = Ran::foulplay({"merge", first->out()});
  EXPECT_EXIT_CODE(missing, 3);
  EXPECT_EQ(missing->report().at("partial"), true);
  EXPECT_THAT(missing->output, HasSubstr("shard 1 of 2 is missing"));
  const auto late = Ran::foulplay({"merge", first->out(), shard("1/2", "2s")->out()});
  EXPECT_EXIT_CODE(late, 3);
  EXPECT_THAT(late->output, HasSubstr("s after shard 0"));

  EXPECT_THAT(Ran::foulplay({"merge", first->out(), first->out()})->output, HasSubstr("it is shard 0, and so is"));
  EXPECT_THAT(Ran::foulplay({"merge", first->out(), shard("1/2", "1s")->out()})->output,
              HasSubstr("its plan (stages) differs"));
}

TEST(Shards, AJobHasTheRunsFlagsAndNoToken) {
  const std::int64_t now = std::time(nullptr);
  const std::string profile = SOURCE_DIR "/harness/profiles/holdfast.toml";
  const Ran printed({sanitized_foulplay, "load", "--profile", profile, "--url", "http://127.0.0.1:8080/$(x)", "--bots",
                     "400", "--mix", "flood=1,cheat=2", "--shards", "4", "--header",
                     "Authorization: Bearer hunter2hunter2", "--print-job", "foulplay:1", "--start-in", "10m"});
  ASSERT_EQ(printed.exit_code, 0) << printed.output;
  EXPECT_THAT(printed.output, testing::Not(HasSubstr("hunter2")));
  const json::value manifest = json::parse(printed.output);
  EXPECT_THAT(text_of(manifest.at_pointer("/items/0/data/holdfast.toml")), HasSubstr("[commands.march]"));
  EXPECT_EQ(manifest.at_pointer("/items/1/spec/completions"), 4);
  Words arguments;
  for (const json::value& each : manifest.at_pointer("/items/1/spec/template/spec/containers/0/args").as_array())
    arguments.push_back(text_of(each));
  EXPECT_THAT(arguments, testing::IsSupersetOf({"--profile=/profile/holdfast.toml", "--url=http://127.0.0.1:8080/$$(x)",
                                                "--bots=400", "--mix=cheat=2", "--shards=4",
                                                "--header=Authorization: $(FOULPLAY_HEADER_1)"}));
  const std::string start = arguments.at(arguments.size() - 2);
  EXPECT_GE(std::stoll(start.substr(start.find('=') + 1)), now + 600);
}

TEST(Prometheus, LiveFiguresAreServedOnLoopback) {
  using namespace std::chrono_literals;
  const ScratchFolder folder;
  Child load({sanitized_foulplay, "load", "--bots", "4", "--duration", "5m", "--probes", "0", "--prometheus", "0",
              "--out", folder / ""},
             folder / "output");
  std::string output;
  while ((output = end_of_file(folder / "output", 1U << 16U)).find("commands/s") == std::string::npos)
    ASSERT_FALSE(load.wait(10ms)) << output;
  const std::size_t url = output.find("http://127.0.0.1:");
  EXPECT_THAT(page_at(output.substr(url, output.find("/metrics") - url), "/metrics"),
              HasSubstr("\nfoulplay_load_bots 4\n"));
  load.signal(SIGINT);
  EXPECT_EQ(load.wait(1min), 3);
}

}  // namespace
