#include "harness/draft/draft.hpp"

#include <gmock/gmock.h>

#include "harness/campaign/advice.hpp"
#include "harness/campaign/guesses.hpp"
#include "harness/draft/packets.hpp"
#include "harness/model/files.hpp"
#include "harness/process/child.hpp"
#include "harness/profile/load.hpp"
#include "harness/record/tap.hpp"
#include "harness/transport/frames.hpp"
#include "reports/report.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;

// A recording, a line at a time.
class Played {
 public:
  Played& post(const std::string& path, const std::string& body, const std::string& answer) {
    entries_.push_back(
        {.at = now_ += 0.1, .method = "POST", .path = path, .body = *read_json(body), .response = *read_json(answer)});
    return *this;
  }
  Played& connect(RecordedRequest::Pairs headers = {}) {
    sockets_.push_back({.at = now_ += 0.1, .method = "GET", .path = "/ws", .headers = std::move(headers)});
    return *this;
  }
  Played& says(int player, const std::string& text) {
    sockets_[player].frames.push_back({now_ += 0.1, true, false, text});
    return *this;
  }
  Played& hears(int player, const std::string& text) {
    sockets_[player].frames.push_back({now_ += 0.001, false, false, text});
    return *this;
  }
  std::string draft() const {
    std::vector<RecordedRequest> all = entries_;
    all.insert(all.end(), sockets_.begin(), sockets_.end());
    const std::string text = draft_profile(all, "play.har", "adapter.cjs").profile;
    EXPECT_NO_THROW(parse_profile(text, "draft.toml")) << text;
    return text;
  }

 private:
  double now_ = 0;
  std::vector<RecordedRequest> entries_;
  std::vector<RecordedRequest> sockets_;
};

TEST(Draft, NoCredentialIsCopiedWhereverItWasSent) {
  const std::string draft =
      Played()
          .post("/login", R"({"user":"bobby","pass":"hunter2","auth":{"value":"abc123"}})", R"({"ticket":"t1cket"})")
          .connect({{"sec-websocket-protocol", "t1cket, v1"}, {"x-api-key", "sesame"}})
          .says(0, R"(["login","bobby","letmein"])")
          .says(0, R"(["unlock",{"pin":4821,"pw":"swordfish","doors":[{"password":"mellon"}]}])")
          .draft();
  for (const char* secret :
       {"bobby", "hunter2", "abc123", "t1cket", "sesame", "letmein", "4821", "swordfish", "mellon"})
    EXPECT_THAT(draft, testing::Not(HasSubstr(secret)));
  EXPECT_THAT(draft, HasSubstr("${ticket}, v1"));
}

TEST(Draft, OddValuesAndNamesStayValuesAndNames) {
  const std::string draft =
      Played()
          .connect()
          .says(
              0,
              R"({"t":"aim","angle":123.45678901234567,"tiny":1.2345678901234567e-7,"far":1e300,"a\n[adapter]\n7":1,"${x}":[true]})")
          .draft();
  EXPECT_THAT(draft, HasSubstr("example = 123.45678901234567"));
  EXPECT_FALSE(parse_profile(draft, "draft.toml").dialect.adapter_command);
}

TEST(Draft, AKeyThatTheFirstPlayerIsGivenLetsTheOthersIn) {
  const Profile profile = parse_profile(Played()
                                            .connect()
                                            .says(0, R"({"type":"init"})")
                                            .hears(0, R"({"type":"init","join":"abcd"})")
                                            .connect()
                                            .says(1, R"({"type":"init","join":"abcd"})")
                                            .says(1, R"({"type":"play","column":1})")
                                            .hears(1, R"({"type":"denied","why":"turn"})")
                                            .says(0, R"({"type":"play","column":3})")
                                            .hears(0, R"({"type":"played","column":3})")
                                            .draft(),
                                        "draft.toml");
  EXPECT_THAT(profile.shared, testing::ElementsAre("join"));
  EXPECT_EQ(profile.commands.front().slots.front().example, 3);
  EXPECT_TRUE(profile.reply.refused->matches(*read_json(R"({"type":"denied"})")));
}

TEST(Draft, ACodeThatAllTypedNamesTheMatchAndWhatAllLaidOutComesBeforeReady) {
  Played played;
  for (const int player : {0, 1})
    played.connect().says(player, R"(["join_room","48213"])").hears(player, R"(["stage",1])");
  for (const int player : {0, 1}) {
    for (const char* cell : {"4", "5", "6"})
      played.says(player, std::string(R"(["place",)") + cell + ']').hears(player, R"(["placed"])");
    played.says(player, R"(["ready"])");
  }
  played.hears(0, R"(["stage",2])").hears(1, R"(["stage",2])").says(0, R"(["shoot",4])").hears(0, R"(["hit"])");
  const Profile profile = parse_profile(played.draft(), "draft.toml");
  EXPECT_EQ(profile.match_name, "99999");
  ASSERT_EQ(profile.lobby_steps, 2);
  EXPECT_EQ(profile.script[0].cues.size(), 3);
  EXPECT_EQ(profile.commands.back().during, bit(1));
}

TEST(Draft, AFileWithNoPlayIsRefusedWithItsName) {
  EXPECT_THAT([] { draft_profile({}, "play.har", ""); },
              testing::ThrowsMessage<UsageError>(HasSubstr("play.har: it has no WebSocket")));
  EXPECT_THAT([] { entries_of(json::object(), "play.har"); },
              testing::ThrowsMessage<UsageError>(HasSubstr("play.har: it is no HAR")));
}

TEST(Polling, AnOldServersLengthsCountUtf16Units) {
  EXPECT_THAT(split_polled(RecordedWire::socketio2, "9:42[\"é😀\"]2:40"), testing::ElementsAre("42[\"é😀\"]", "40"));
  EXPECT_THAT(split_polled(RecordedWire::socketio,
                           "40\x1E"
                           "42[1]"),
              testing::ElementsAre("40", "42[1]"));
}

TEST(Tap, ReadsChunksMasksFragmentsAndCompressionHoweverTheBytesAreCut) {
  FrameWriter frames;
  frames.agree_to_deflate();
  frames.message(R"({"type":"buy"})", Framing::fragmented_around_ping);
  const std::vector<std::pair<bool, std::string>> traffic{
      {true, "POST /login HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}"},
      {false, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n{\"a\r\n4\r\n\":1}\r\n0\r\n\r\n"},
      {true, "GET /ws HTTP/1.1\r\nUpgrade: websocket\r\n\r\n"},
      {false, "HTTP/1.1 101 OK\r\nSec-WebSocket-Extensions: permessage-deflate\r\n\r\n\x82\x01\xFF"},
      {true, frames.buffer()}};
  for (const std::size_t piece : {1, 7, 1000}) {
    const ScratchFolder folder;
    HarFile har(folder / "play.har");
    Digest digest([](const std::string&) {});
    Tap tap("http://game", har, digest);
    for (const auto& [from_client, bytes] : traffic) {
      for (std::size_t at = 0; at < bytes.size(); at += piece) tap.take(from_client, bytes.substr(at, piece));
      har.flush();
    }
    for (const bool finished : {false, true}) {
      if (finished) har.finish();
      const std::vector<RecordedRequest> entries = read_har(folder / "play.har");
      ASSERT_EQ(entries.size(), 2);
      EXPECT_EQ(entries[0].response, *read_json(R"({"a":1})"));
      EXPECT_THAT(entries[1].frames, testing::ElementsAre(testing::Field(&RecordedFrame::bytes, "\xFF"),
                                                          testing::Field(&RecordedFrame::bytes, R"({"type":"buy"})")));
    }
  }
}

Profile guessing(const std::string& at_the_top, const std::string& in_the_command) {
  return parse_profile("version = 1\nguessed = [" + at_the_top +
                           "]\njoin = { connect = \"/\" }\nreply.refused = { \"/no\" = true }\n"
                           "[commands.kick]\nsend = '[1]'\nby = \"member\"\nguessed = [" +
                           in_the_command + "]",
                       "p.toml");
}

TEST(Guesses, OnlyWhatRestsOnOneBecomesALead) {
  const auto left_of = [](const Profile& profile) {
    RunResult run;
    for (const Rule rule : {"server.alive", "close.framing", "room.member", "input.range"}) {
      run.findings.push_back({.rule = rule, .command = "kick"});
      run.rules.push_back({rule, Verdict::violated});
    }
    set_guesses_aside(profile, run);
    EXPECT_EQ(run.findings.size() + run.leads.size(), 4);
    EXPECT_EQ(std::ranges::count(run.rules, Verdict::not_applicable, &RuleResult::verdict), run.leads.size());
    std::vector<Rule> rules;
    std::ranges::transform(run.findings, std::back_inserter(rules), &Finding::rule);
    return rules;
  };
  EXPECT_EQ(left_of(guessing("", "")).size(), 4);
  EXPECT_THAT(left_of(guessing("", R"("by")")), testing::ElementsAre("server.alive", "close.framing", "input.range"));
  EXPECT_THAT(left_of(guessing(R"("reply.refused")", "")), testing::ElementsAre("server.alive", "close.framing"));
  EXPECT_THAT([] { guessing("", R"("during")"); }, testing::ThrowsMessage<UsageError>(HasSubstr("p.toml:8")));
}

TEST(Advice, NamesTheKeysThatBringInTheMostFirst) {
  const std::vector<Advice> advice = advise(guessing("", ""));
  ASSERT_EQ(advice.size(), 4);
  EXPECT_EQ(advice.front().keys, "[state]");
  EXPECT_THAT(advice.front().rules, testing::Contains("refusal.inert"));
}

TEST(Reports, FindingsComeFirstThenLeadsThenOneLineForWhatWasSkipped) {
  RunResult run{.job = "review", .notes = {"a remark"}, .findings = {{}}, .leads = {{"buy", "was odd"}}};
  for (const RuleInfo& rule : all_rules()) run.rules.push_back({rule.id, Verdict::not_applicable, 0, "it needs more"});
  for (const std::string& report : {terminal_report(run), markdown_report(run), html_report(run)}) {
    std::vector<std::size_t> places;
    for (const char* part : {"CWE-", "buy was odd", "Skipped: ", "a remark"}) places.push_back(report.find(part));
    EXPECT_TRUE(std::ranges::is_sorted(places) && places.back() != std::string::npos) << report;
  }
  EXPECT_THAT(terminal_report(run), testing::Not(HasSubstr("it needs more")));
}

}  // namespace
