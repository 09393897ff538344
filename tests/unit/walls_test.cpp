#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>

namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

bool starts_with_any(const std::string& text, const Names& prefixes) {
  return std::ranges::any_of(prefixes, [&](const std::string& prefix) { return text.starts_with(prefix); });
}

void add_includes(const fs::path& file, std::set<std::string>& found) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("#include ")) continue;
    const std::string name = line.substr(10, line.find_first_of("\">", 10) - 10);
    if (found.insert(name).second && line[9] == '"') add_includes(fs::path(SOURCE_DIR) / name, found);
  }
}

// "file: header" for each forbidden header that a file in these folders reaches, directly or not.
Names breaches(const Names& folders, const Names& forbidden) {
  Names found;
  for (const std::string& folder : folders) {
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(SOURCE_DIR) / folder)) {
      if (entry.path().extension() != ".cpp" && entry.path().extension() != ".hpp") continue;
      std::set<std::string> headers;
      add_includes(entry.path(), headers);
      for (const std::string& header : headers) {
        if (starts_with_any(header, forbidden)) found.push_back(entry.path().string() + ": " + header);
      }
    }
  }
  return found;
}

using testing::IsEmpty;

const Names mutators{"target/engine/orders", "target/engine/economy", "target/engine/spawning"};

TEST(Walls, TheWalkSeesWhatIsThere) { EXPECT_THAT(breaches({"target/codec"}, mutators), testing::Not(IsEmpty())); }

TEST(Walls, HarnessAndTargetShareNoCode) {
  EXPECT_THAT(breaches({"harness", "reports", "load", "fuzz/arena", "fuzz/campaign"}, {"target/"}),
              testing::Each(testing::HasSubstr("load/bench/target_benchmarks.cpp")));
  EXPECT_THAT(breaches({"target"}, {"harness/", "reports/", "load/", "fuzz/"}), IsEmpty());
}

TEST(Walls, OnlyTheCodecReachesTheMutators) {
  EXPECT_THAT(breaches({"target/commands", "target/ingress", "target/match", "target/host", "fuzz"}, mutators),
              IsEmpty());
}

TEST(Walls, IngressNeverSeesTheWorld) {
  EXPECT_THAT(breaches({"target/ingress", "target/commands"}, {"target/engine", "target/codec", "target/match"}),
              IsEmpty());
}

TEST(Walls, TheCoreHasNoSocketClockOrRandomness) {
  EXPECT_THAT(breaches({"target/engine", "target/commands", "target/codec", "target/ingress", "target/match"},
                       {"boost/asio", "boost/beast", "sys/", "chrono", "ctime", "time.h", "random", "openssl", "thread",
                        "target/host"}),
              IsEmpty());
}

TEST(Walls, EachFolderOfTheHarnessReachesOnlyWhatItMay) {
  const Names below_play{"profile", "process", "transport", "codec", "state", "session", "trial"};
  const std::map<std::string, Names> may_include{
      {"model", {}},
      {"profile", {}},
      {"process", {}},
      {"transport", {}},
      {"codec", {}},
      {"state", {}},
      {"session", {"codec", "state"}},
      {"adapter", {"process"}},
      {"protobuf", {}},
      {"trial", {"transport"}},
      {"generate", {"trial"}},
      {"play", below_play},
      {"oracle", {}},
      {"campaign",
       {"profile", "process", "transport", "codec", "state", "session", "trial", "generate", "play", "oracle"}},
      {"exhibit", {"process", "transport", "codec", "state", "session", "trial", "generate", "play", "oracle"}},
      {"draft", {"codec"}},
      {"record", {"transport", "draft"}},
      // Only the installed headers' paths are left of these.
      {"drive", {"transport"}},
      {"wire", {"transport"}}};
  Names folders;
  for (const auto& entry : fs::directory_iterator(fs::path(SOURCE_DIR) / "harness")) {
    if (entry.is_directory()) folders.push_back(entry.path().filename());
  }
  for (const std::string& folder : folders) {
    if (folder == "cli" || folder == "profiles") continue;
    Names forbidden{"load/", "fuzz/", "reports/"};
    for (const std::string& other : folders) {
      if (other != folder && other != "model" && std::ranges::count(may_include.at(folder), other) == 0)
        forbidden.push_back("harness/" + other + '/');
    }
    EXPECT_THAT(breaches({"harness/" + folder}, forbidden), IsEmpty());
  }
  EXPECT_THAT(breaches({"load", "fuzz", "reports"}, {"harness/cli/"}), IsEmpty());
}

TEST(Walls, ReportsKnowOnlyTheModel) {
  EXPECT_THAT(breaches({"reports"}, {"harness/"}), testing::Each(testing::HasSubstr(": harness/model/")));
}

}  // namespace
