#include <boost/algorithm/string/replace.hpp>
#include <regex>

#include "harness/profile/load.hpp"
#include "tests/support/program.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;

TEST(Init, WritesAStarterThatReadsAndReplacesNothing) {
  const ScratchFolder folder;
  const Words init{sanitized_foulplay, "init", folder / "game.toml"};
  EXPECT_EQ(Ran(init).exit_code, 0);
  EXPECT_EQ(load_profile(folder / "game.toml").commands.size(), 3);
  EXPECT_THAT(Ran(init).output, HasSubstr("exists already"));
}

TEST(Init, AHarFromChromiumBecomesAProfileThatPassesTheCheckUnedited) {
  const ServerProcess server({"node", SOURCE_DIR "/tests/interop/holdfast/server.js"});
  const ScratchFolder folder;
  const Ran recorded({"node", SOURCE_DIR "/tests/browser/record.js", server.url(), folder / "play.har"});
  ASSERT_EQ(recorded.exit_code, 0) << recorded.output;
  const Ran drafted({sanitized_foulplay, "init", folder / "game.toml", "--from-har", folder / "play.har"});
  ASSERT_EQ(drafted.exit_code, 0) << drafted.output;

  const std::string draft = read_file(folder / "game.toml", 1U << 20U);
  const std::regex ticket("[0-9a-f]{8}-[0-9a-f]{4}-");
  EXPECT_TRUE(std::regex_search(read_file(folder / "play.har", 1U << 20U), ticket));
  EXPECT_FALSE(std::regex_search(draft, ticket)) << draft;
  EXPECT_THAT(draft, testing::AllOf(HasSubstr(R"(slots.target = { rival = "troop" })"),
                                    HasSubstr(R"(slots.to = { seat = "rival" })")));
  const auto checked = Ran::foulplay({"check", "--profile", folder / "game.toml", "--url", server.url()});
  EXPECT_EXIT_CODE(checked, 0) << draft;
}

TEST(Check, NamesTheStepThatFailedAndWhy) {
  const ServerProcess server({"node", SOURCE_DIR "/tests/interop/holdfast/server.js"});
  const ScratchFolder folder;
  for (const auto& [from, to, cause] : {std::tuple("/login", "/logon", "FAILED join: post /logon ("),
                                        {"/auth/ticket", "/ticket", "nothing to capture as `ticket`"},
                                        {"\"/gold\"", "\"/cash\"", "state.balances.gold: /cash never matched"},
                                        {"\"op\":\"fortify\"", "\"op\":\"fortfy\"", "it was refused (unknown_op)"}}) {
    write_file(folder / "game.toml",
               boost::replace_first_copy(std::string(shipped_profile_text("holdfast.toml")), from, to));
    const auto ran = Ran::foulplay({"check", "--profile", folder / "game.toml", "--url", server.url()});
    EXPECT_EXIT_CODE(ran, 3);
    EXPECT_THAT(ran->output, HasSubstr(cause));
    if (std::string_view(to).ends_with("fortfy\""))
      EXPECT_THAT(ran->output, testing::ContainsRegex("seat 1 > [^\n]*fortfy[^\n]*\n +seat 1 < [^\n]*unknown_op"));
  }
}

// Each `toml` block is added to game.toml, and each `sh` block is run and must exit as its comment says.
TEST(WalkThrough, WorksAsItIsWritten) {
  const ScratchFolder folder;
  std::filesystem::create_directory_symlink(SOURCE_DIR "/tests", folder / "tests");
  const std::string page = read_file(SOURCE_DIR "/docs/your-server.md", 1U << 20U);
  std::string profile;
  int commands = 0;
  for (std::size_t start = page.find("\n```"); start != std::string::npos;) {
    const std::size_t end = page.find("\n```", start + 1);
    const std::string block = page.substr(start + 4, end - start - 3);
    start = page.find("\n```", end + 1);
    if (block.starts_with("toml\n")) write_file(folder / "game.toml", profile += block.substr(5));
    if (const std::size_t mark = block.find("# exit "); block.starts_with("sh\n") && mark != std::string::npos) {
      const Ran ran({"sh", "-c", "cd \"$0\" && PATH=\"$1:$PATH\" && " + block.substr(3), folder / "", BIN_DIR});
      EXPECT_EQ(ran.exit_code, block[mark + 7] - '0') << block << ran.output;
      ++commands;
    }
  }
  EXPECT_GE(commands, 4);
}

TEST(Reference, NamesEveryKeyThatAProfileMayHave) {
  std::string page;
  for (const std::string name : {"profiles", "rooms", "cheats", "wire", "recording", "worlds", "adapters", "load"})
    page += read_file(SOURCE_DIR "/docs/" + name + ".md", 1U << 20U);
  const std::regex key_list(R"(table\(\s*\{("[^}]*)\})");
  const std::regex key("\"([a-z_0-9]+)\"");
  int keys = 0;
  for (const auto& entry : std::filesystem::directory_iterator(SOURCE_DIR "/harness/profile")) {
    const std::string source = entry.path().stem() == "scenario_file" ? "" : read_file(entry.path(), 1U << 20U);
    for (auto list = std::sregex_iterator(source.begin(), source.end(), key_list); list != std::sregex_iterator();
         ++list) {
      const std::string names = list->str(1);
      for (auto name = std::sregex_iterator(names.begin(), names.end(), key); name != std::sregex_iterator();
           ++name, ++keys)
        EXPECT_TRUE(std::regex_search(page, std::regex("[`\\[. ]" + name->str(1) + "(`|\\]|\\.|\\.NAME| =)")))
            << name->str(1);
    }
  }
  EXPECT_GT(keys, 120);
}

}  // namespace
