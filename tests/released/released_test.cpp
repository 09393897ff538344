// Only the programs are driven here, as a user would, so that no change to the code can take these tests with it.
#include <boost/json/value_to.hpp>
#include <filesystem>
#include <fstream>

#include "tests/support/program.hpp"

namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;

std::string stored_by_0_1(const std::string& name) { return SOURCE_DIR "/tests/released/0.1/" + name; }

// This key of each finding in the report.
Words of_each_finding(const Ran& ran, std::string_view key) {
  Words values;
  for (const auto& finding : ran.findings()) values.emplace_back(finding.at(key).as_string());
  return values;
}

// A later release may add keys to any object, but what was there must stay.
void expect_all_kept(const boost::json::value& was, const boost::json::value& is, const std::string& where) {
  if (was.is_object() && is.is_object()) {
    for (const auto& [key, value] : was.as_object()) {
      const std::string inside = where + '/' + std::string(key);
      const boost::json::value* kept = is.as_object().if_contains(key);
      EXPECT_NE(kept, nullptr) << inside;
      if (kept != nullptr) expect_all_kept(value, *kept, inside);
    }
  } else if (was.is_array() && is.is_array()) {
    ASSERT_EQ(is.as_array().size(), was.as_array().size()) << where;
    for (std::size_t index = 0; index < was.as_array().size(); ++index)
      expect_all_kept(was.at(index), is.at(index), where + '/' + std::to_string(index));
  } else if (was.is_number() && is.is_number()) {
    EXPECT_NEAR(is.to_number<double>(), was.to_number<double>(), 1e-6) << where;
  } else {
    EXPECT_EQ(is, was) << where;
  }
}

// Baselines know a finding by its fingerprint, which is also its file's name.
void expect_finding_comes_back(const std::string& fingerprint, const std::string& flaw, const Words& flags = {}) {
  const Words replay = Words{"replay", stored_by_0_1("findings/" + fingerprint + ".toml")} + flags;
  const auto flawed = Ran::foulplay(replay + Words{"--flaw", flaw}, BIN_DIR);
  ASSERT_EQ(flawed->exit_code, 1) << flawed->output;
  EXPECT_THAT(flawed->rules_with("violated"), Contains(fingerprint.substr(0, fingerprint.rfind('-'))));
  EXPECT_THAT(of_each_finding(*flawed, "fingerprint"), Contains(fingerprint));
  const auto sound = Ran::foulplay(replay, BIN_DIR);
  EXPECT_EXIT_CODE(sound, 0);
}

TEST(Released, AFindingWithASymbolComesBack) {
  expect_finding_comes_back("seat.ownership-bf17f6bf", "recycle-skips-ownership");
}

TEST(Released, AFindingWithAnEditComesBack) { expect_finding_comes_back("seat.identity-578b4a91", "trusts-owner-id"); }

TEST(Released, AFindingWithAnIntruderComesBack) {
  expect_finding_comes_back("seat.auth-77d7dfb7", "token-prefix-accepted");
}

TEST(Released, AFindingWithAReconnectComesBack) {
  expect_finding_comes_back("seq.replay-12eb3eef", "reconnect-forgets-seq");
}

TEST(Released, AFindingWithARawFrameComesBack) {
  expect_finding_comes_back("close.framing-0a8cc157", "framing-faults-dropped");
}

// On the fake clock, as the flood takes five seconds on a real one.
TEST(Released, AFindingWithAFloodComesBack) {
  expect_finding_comes_back("close.abuse-54b7041a", "abuse-never-closes", {"--in-process"});
}

TEST(Released, EachCorpusEntryStillReachesItsFlaw) {
  for (const auto& [entry, flaw, rule] :
       {std::tuple("3fdcd03e70a6f3898f288c9a64b7f65a65e62755", "friendly-fire", "seat.friendly-fire"),
        {"7a29dd60eb32f9fb4540cbc2ab25defa13dcb2b2", "malformed-not-closed", "close.malformed"},
        {"b02d9bbaf8e9dcf8678bbaa768d40bf79462b8ce", "binary-read-as-text", "close.binary"},
        {"e358de319b2ee474da6ff28fda55ee4b731323a8", "ping-flood-unbounded", "flood.ping"}}) {
    SCOPED_TRACE(entry);
    const Words replay{"replay", stored_by_0_1("corpus/match/") + entry, "--in-process"};
    const auto flawed = Ran::foulplay(replay + Words{"--flaw", flaw}, BIN_DIR);
    ASSERT_EQ(flawed->exit_code, 1) << flawed->output;
    EXPECT_THAT(flawed->rules_with("violated"), Contains(rule));
    const auto sound = Ran::foulplay(replay, BIN_DIR);
    EXPECT_EXIT_CODE(sound, 0);
  }
}

TEST(Released, AReportExcusesItsOwnFindingAloneAndKnowsWhenItIsMended) {
  const std::string report = stored_by_0_1("reports/review.json");
  const Words replay{"replay", stored_by_0_1("findings/economy.affordable-a574d9af.toml"), "--baseline", report};

  const auto known = Ran::foulplay(replay + Words{"--flaw", "build-skips-cost"}, BIN_DIR);
  ASSERT_EQ(known->exit_code, 0) << known->output;
  EXPECT_THAT(of_each_finding(*known, "fingerprint"), Contains("economy.affordable-a574d9af"));

  const auto other = Ran::foulplay({"replay", stored_by_0_1("findings/seat.ownership-bf17f6bf.toml"), "--in-process",
                                    "--flaw", "recycle-skips-ownership", "--baseline", report},
                                   BIN_DIR);
  EXPECT_EXIT_CODE(other, 1);

  const auto mended = Ran::foulplay(replay, BIN_DIR);
  ASSERT_EQ(mended->exit_code, 0) << mended->output;
  EXPECT_THAT(boost::json::value_to<Words>(mended->report().at("mended")), Contains("economy.affordable in build"));

  const Ran better({sanitized_foulplay, "compare", report, mended->out() / "report.json"});
  EXPECT_EQ(better.exit_code, 0) << better.output;
  EXPECT_THAT(better.output, AllOf(HasSubstr("Mended: economy.affordable in build"),
                                   testing::ContainsRegex("economy.affordable +violated +held"),
                                   testing::ContainsRegex("seat.role +held")));
  const Ran worse({sanitized_foulplay, "compare", mended->out() / "report.json", report});
  EXPECT_EQ(worse.exit_code, 1) << worse.output;
  EXPECT_THAT(worse.output, HasSubstr("New: economy.affordable in build"));
}

TEST(Released, ShardsMergeToTheSameFigures) {
  const Words merge{"merge", stored_by_0_1("reports/shard-0.json"), stored_by_0_1("reports/shard-1.json")};
  const auto merged = Ran::foulplay(merge);
  ASSERT_EQ(merged->exit_code, 0) << merged->output;
  std::ifstream file(stored_by_0_1("reports/merged.json"));
  const boost::json::value was = boost::json::parse(std::string(std::istreambuf_iterator<char>(file), {}));
  const boost::json::value is = merged->report();
  for (const char* part : {"/figures", "/thresholds", "/series/timeline", "/series/server"})
    expect_all_kept(was.at_pointer(part), is.at_pointer(part), part);
  EXPECT_THAT(merged->rules_with("held"), IsSupersetOf({"seat.ownership", "ack.answered", "view.hidden"}));

  // The median is 17.8 ms.
  const auto stricter = Ran::foulplay(merge + Words{"--threshold", "p50<10ms"});
  EXPECT_EXIT_CODE(stricter, 1);

  const Ran compared(
      {sanitized_foulplay, "compare", stored_by_0_1("reports/merged.json"), merged->out() / "report.json"});
  EXPECT_EQ(compared.exit_code, 0) << compared.output;
  EXPECT_THAT(compared.output, testing::ContainsRegex("p50 +17\\.79 +17\\.79"));
}

TEST(Released, ARecordingReplaysToTheSameWorld) {
  const std::string program = ASAN_BIN_DIR "/foulplay-target";
  const Ran whole({program, "replay", stored_by_0_1("recording.jsonl")});
  EXPECT_EQ(whole.exit_code, 0) << whole.output;
  EXPECT_EQ(whole.output, "65 ticks replayed; every digest matches\n");

  // A reader that passed over the digests would also say that they match, so the last is altered in a copy.
  const Ran altered({"sed", "s/9099fec0caeffca8/9099fec0caeffca9/", stored_by_0_1("recording.jsonl")});
  std::ofstream(altered.out()) << altered.output;
  const Ran diverged({program, "replay", altered.out()});
  EXPECT_EQ(diverged.exit_code, 1) << diverged.output;
  EXPECT_THAT(diverged.output, HasSubstr("tick 65"));
}

TEST(Released, TheReferenceProfileKeepsItsPromises) {
  const auto ran = Ran::foulplay({"review", "--profile", stored_by_0_1("profiles/reference.toml"), "--only",
                                  "seat.auth,seat.role,close.binary,ack.cap"},
                                 BIN_DIR);
  ASSERT_EQ(ran->exit_code, 0) << ran->output;
  EXPECT_THAT(ran->rules_with("held"), IsSupersetOf({"seat.auth", "seat.role", "close.binary", "ack.cap"}));
}

Words holdfast_that_disbands_anyone() {
  return {"env", "PORT=0", "node", std::string(SOURCE_DIR) + "/tests/interop/variant.js", "holdfast", "disband-anyone"};
}

TEST(Released, HoldfastsProfileFindsTheFlawAndNoOther) {
  const ServerProcess server(holdfast_that_disbands_anyone());
  const auto ran = Ran::foulplay({"review", "--profile", stored_by_0_1("profiles/holdfast.toml"), "--url", server.url(),
                                  "--only", "seat.ownership,economy.affordable,close.binary"},
                                 BIN_DIR);
  ASSERT_EQ(ran->exit_code, 1) << ran->output;
  EXPECT_THAT(of_each_finding(*ran, "fingerprint"), Contains("seat.ownership-7c457526"));
  EXPECT_THAT(of_each_finding(*ran, "command"), testing::Each("disband"));
  EXPECT_THAT(ran->rules_with("held"), IsSupersetOf({"economy.affordable", "close.binary"}));
}

TEST(Released, ADraftPassesTheCheckAndFindsTheFlaw) {
  const ServerProcess server(holdfast_that_disbands_anyone());
  const Words draft{"--profile", stored_by_0_1("profiles/draft.toml"), "--url", server.url()};
  const auto checked = Ran::foulplay(Words{"check"} + draft, BIN_DIR);
  EXPECT_EXIT_CODE(checked, 0);
  const auto ran = Ran::foulplay(Words{"review", "--only", "seat.ownership"} + draft, BIN_DIR);
  ASSERT_EQ(ran->exit_code, 1) << ran->output;
  EXPECT_THAT(of_each_finding(*ran, "fingerprint"), Contains("seat.ownership-7c457526"));
}

}  // namespace
