#include <fstream>

#include "tests/support/variant.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;

const Words flawed_review{"review", "--only", "seat.friendly-fire,close.binary", "--flaw", "friendly-fire"};

TEST(Reports, EveryFormTellsOfTheFinding) {
  const auto ran = Ran::foulplay(flawed_review);
  EXPECT_EXIT_CODE(ran, 1);
  EXPECT_EQ(ran->schema_errors(), "");
  EXPECT_THAT(ran->output, testing::Not(HasSubstr("\x1B")));
  EXPECT_THAT(ran->file("junit.xml"), HasSubstr(R"(tests="2" failures="1" errors="0")"));
  EXPECT_THAT(ran->file("report.md"), HasSubstr("### seat.friendly-fire (medium, CWE-840)"));

  const json::value result = json::parse(ran->file("report.sarif")).at_pointer("/runs/0/results/0");
  const std::string profile = read_file(SOURCE_DIR "/harness/profiles/reference.toml", 1U << 20U);
  const auto line =
      1 + std::count(profile.begin(), profile.begin() + static_cast<std::ptrdiff_t>(profile.find("[commands.attack]")),
                     '\n');
  EXPECT_EQ(result.at_pointer("/locations/0/physicalLocation/region/startLine"), line);
  EXPECT_EQ(result.at_pointer("/partialFingerprints/primaryLocationLineHash"),
            ran->report().at_pointer("/findings/0/fingerprint"));

  const json::value page = ran->page();
  EXPECT_THAT(text_of(page.at("text")), testing::AllOf(testing::StartsWith("FAILED"), HasSubstr("foulplay replay"),
                                                       HasSubstr("seat 1 sent"), HasSubstr("seat 1: ore 500")));
  EXPECT_EQ(page.at("requests"), 0);
  EXPECT_EQ(page.at("overflows"), false);
  EXPECT_THAT(text_of(page.at("text")), testing::ContainsRegex("With the foul(.|\n)*Its control"));
  EXPECT_NE(page.at("backgrounds").at(0), page.at("backgrounds").at(1));
}

struct ReproducingScript : testing::TestWithParam<std::tuple<std::string, std::string>> {};

TEST_P(ReproducingScript, FailsWithTheFlawAndPassesWithoutIt) {
  const auto& [names, rule] = GetParam();
  const Variant flawed(names);
  const auto ran = flawed.run_spawned({"review", "--only", rule, "--fail-fast"});
  const std::string script = text_of(ran->report().at_pointer("/findings/0/script"));
  ASSERT_NE(script, "") << ran->output;
  EXPECT_EQ(Ran({"node", script, flawed.start().url()}).exit_code, 1) << ran->file(script);
  EXPECT_EQ(Ran({"node", script, Variant(names.substr(0, names.find(' '))).start().url()}).exit_code, 0)
      << ran->file(script);
  const std::string gone = flawed.start().url();
  EXPECT_EQ(Ran({"node", script, gone}).exit_code, 2);
  EXPECT_THAT(ran->file(script), testing::Not(testing::ContainsRegex("[0-9a-f]{32}|[0-9a-f]{8}-[0-9a-f]{4}-")));
}

INSTANTIATE_TEST_SUITE_P(Each, ReproducingScript,
                         testing::Values(std::tuple("holdfast disband-anyone", "seat.ownership"),
                                         std::tuple("holdfast no-size-limit", "close.size"),
                                         std::tuple("holdfast state-lists-tickets", "view.hidden"),
                                         std::tuple("holdfast inherited-op-crashes", "server.alive"),
                                         std::tuple("emberhold kick-not-host", "seat.role")),
                         [](const auto& each) { return std::to_string(each.index); });

TEST(Baseline, FailsOnlyOnNewFindingsAndListsTheMended) {
  const auto first = Ran::foulplay(flawed_review, BIN_DIR);
  const Words against{"--baseline", first->out() / "report.json"};
  const auto again = Ran::foulplay(flawed_review + against + Words{"--seed", "2"});
  EXPECT_EXIT_CODE(again, 0);
  EXPECT_THAT(again->output, HasSubstr("in the baseline"));

  const auto other = Ran::foulplay(
      Words{"review", "--only", "seat.friendly-fire,close.binary", "--flaw", "binary-read-as-text"} + against, BIN_DIR);
  EXPECT_EXIT_CODE(other, 1);
  EXPECT_THAT(other->output, HasSubstr("Mended: seat.friendly-fire in attack"));
  const auto untested = Ran::foulplay(Words{"review", "--only", "close.binary"} + against, BIN_DIR);
  EXPECT_THAT(untested->output, testing::Not(HasSubstr("Mended")));

  const Ran compared({sanitized_foulplay, "compare", first->out(), other->out()});
  EXPECT_EQ(compared.exit_code, 1);
  EXPECT_THAT(compared.output,
              testing::AllOf(testing::ContainsRegex("close.binary +held +violated"), HasSubstr("New: close.binary")));
}

TEST(Baseline, AFileThatIsNoReportIsRefusedBeforeTheRun) {
  const ScratchFolder folder;
  for (const auto& [text, cause] : {std::pair("{\n\"version\": 1,\n]", "old.json:3: expected JSON"),
                                    {"{\"version\":9}", "reads reports of version 1"},
                                    {"[]", "not a report.json"}}) {
    write_file(folder / "old.json", text);
    const auto ran = Ran::foulplay({"review", "--baseline", folder / "old.json"});
    EXPECT_EXIT_CODE(ran, 2);
    EXPECT_THAT(ran->output, HasSubstr(cause));
  }
}

TEST(Output, AFolderThatCannotTakeTheReportsIsFoundFirstAndHarmsNoEarlierOne) {
  const ScratchFolder folder;
  write_file(folder / "report.json", "earlier");
  // A limit on the size of files stands in for a full disk.
  const Ran full({"sh", "-c", "trap '' XFSZ; ulimit -f 16; exec \"$@\"", "sh", optimised_foulplay, "fuzz", "--time",
                  "1h", "--out", folder / ""});
  EXPECT_EQ(full.exit_code, 2);
  EXPECT_THAT(full.output, HasSubstr("cannot be written: File too large"));
  EXPECT_THAT(Ran({optimised_foulplay, "load", "--duration", "1h", "--out", folder / "report.json/below"}).output,
              HasSubstr("cannot be written: Not a directory"));

  const std::vector<std::pair<std::filesystem::path, std::string>> files{{folder / "report.json", "later"},
                                                                         {folder / "report.json/x", ""}};
  EXPECT_THROW(write_files(files), UsageError);
  EXPECT_EQ(read_file(folder / "report.json", 100), "earlier");
  EXPECT_FALSE(std::filesystem::exists(folder / "report.json.part"));
}

TEST(Package, AnInstalledCopyRunsAndBuildsASeparateProjectsFuzzer) {
  const ScratchFolder folder;
  const std::string release = BIN_DIR "/../release";
  ASSERT_EQ(Ran({"cmake", "--install", release, "--prefix", folder / "usr"}).exit_code, 0);
  std::filesystem::copy(SOURCE_DIR "/fuzz/example", folder / "orchard");
  // The harness replaces operator new, and must not take this check from ASan.
  std::ofstream(folder / "orchard/orchard.cpp", std::ios::app)
      << "static int* volatile block = getenv(\"MISMATCH\") ? new int : nullptr;\n"
         "static const bool freed = (free(block), true);\n";
  const Ran built(
      {"sh", "-c",
       R"(cmake -G Ninja -S "$0" -B "$0/build" -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_PREFIX_PATH="$1" && cmake --build "$0/build")",
       folder / "orchard", folder / "usr"});
  ASSERT_EQ(built.exit_code, 0) << built.output;
  EXPECT_THAT(Ran({"env", "MISMATCH=1", folder / "orchard/build/foulplay-fuzz-orchard", "-runs=0"}).output,
              testing::HasSubstr("alloc-dealloc-mismatch"));
  const auto ran =
      Ran::foulplay({"fuzz", "--target", folder / "orchard/build/foulplay-fuzz-orchard", "--profile",
                     folder / "orchard/orchard.toml", "--fresh", "--time", "5m", "--until", "economy.ledger"},
                    folder / "usr/bin");
  EXPECT_THAT(ran->rules_with("violated"), testing::ElementsAre("economy.ledger")) << ran->output;
}

TEST(Package, TheManualAndTheCompletionKnowEverySubcommand) {
  const std::string script = SOURCE_DIR "/harness/cli/completion.bash";
  const Ran offered({"bash", "-c",
                     R"(. "$0"; COMP_WORDS=(foulplay ""); COMP_CWORD=1; _foulplay "$1"; echo "${COMPREPLY[@]}")",
                     script, optimised_foulplay});
  const std::string manual = read_file(SOURCE_DIR "/docs/foulplay.1", 1U << 20U);
  std::istringstream words(offered.output);
  int subcommands = 0;
  for (std::string word; words >> word;) {
    if (word.starts_with('-')) continue;
    ++subcommands;
    EXPECT_THAT(manual, HasSubstr(".B " + word));
    EXPECT_THAT(Ran({optimised_foulplay, word, "--help"}).output, HasSubstr("Examples:\n  foulplay " + word));
  }
  EXPECT_EQ(subcommands, 11);
}

}  // namespace
