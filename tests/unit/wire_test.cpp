#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/codec/reading.hpp"
#include "harness/model/address.hpp"
#include "harness/model/files.hpp"
#include "harness/model/printable.hpp"
#include "harness/profile/load.hpp"
#include "harness/state/updates.hpp"
#include "harness/transport/frames.hpp"
#include "harness/transport/host_guard.hpp"
#include "reports/report.hpp"
#include "reports/wording.hpp"

namespace {

using namespace foulplay;
using namespace std::string_literals;

TEST(FrameWriter, MasksThePayloadBehindAMinimalLength) {
  for (const auto [length, header] :
       {std::pair<std::size_t, std::size_t>(0, 6), {125, 6}, {126, 8}, {65535, 8}, {65536, 14}}) {
    FrameWriter writer;
    writer.message(std::string(length, 'a'), Framing::text);
    const std::string& bytes = writer.buffer();
    ASSERT_EQ(bytes.size(), header + length);
    for (std::size_t index = 0; index < length; ++index)
      ASSERT_EQ(bytes[header + index] ^ bytes[header - 4 + index % 4], 'a');
  }
}

TEST(FrameReader, ReassemblesAroundAControlFrameAByteAtATime) {
  FrameReader reader;
  std::string pending;
  std::vector<std::string> items;
  for (const char byte : "\x01\x03Hel\x89\x01p\x80\x02lo"s) {
    std::string_view bytes = pending += byte;
    while (const auto item = reader.next(bytes)) items.emplace_back(item->payload);
    pending = std::string(bytes);
  }
  EXPECT_THAT(items, testing::ElementsAre("p", "Hello"));
}

TEST(FrameReader, RefusesWhatNoServerMaySend) {
  for (const std::string& frame :
       {"\x81\x7F\x80\0\0\0\0\0\0\0"s, "\xC1\0"s, "\x83\0"s, "\x81\x80"s, "\x80\0"s, "\x09\0"s}) {
    std::string_view bytes = frame;
    EXPECT_THROW(FrameReader().next(bytes), BadServerFrame) << printable(frame);
  }
}

struct Reading : testing::Test {
  Order read(std::string payload) {
    message = {.payload = std::move(payload)};
    return read_outgoing(message, {profile, views, variables, roster, 0}).front();
  }
  Order recruit(std::string_view data) {
    return read(fmt::format(R"({{"id":1,"op":"recruit","data":{{"fort":1,{}}}}})", data));
  }

  Profile profile = load_profile(SOURCE_DIR "/harness/profiles/holdfast.toml");
  Views views;
  std::array<json::object, seat_count> variables{json::object{{"me", "p1"}}, json::object{{"me", "p2"}}};
  Entities roster;
  Message message;
};

TEST_F(Reading, FindsTheFoulInTheBytes) {
  EXPECT_TRUE(recruit(R"("kind":"pike","count":10)").call().foul == Foul::fair);
  EXPECT_TRUE(recruit(R"("kind":"pike","count":1e1)").call().foul == Foul::fair) << "JavaScript cannot tell it from 10";
  EXPECT_TRUE(recruit(R"("kind":"pike","count":11)").call().foul == Foul::range);
  EXPECT_TRUE(recruit(R"("kind":"constructor","count":1)").call().foul == Foul::range);
  EXPECT_TRUE(recruit(R"("kind":"pike","count":"1")").call().foul == Foul::type);
  EXPECT_TRUE(recruit(R"("kind":"pike")").call().foul == Foul::type);
  EXPECT_TRUE(recruit(R"("kind":"pike","count":1,"as":"p2")").call().claims_rival);
  EXPECT_TRUE(recruit(R"("kind":"pike","count":1,"count":-1)").call().doubtful);
}

TEST_F(Reading, CallsAMessageMalformedOnlyWhereEveryParserWould) {
  for (const char* text : {"{", "null", R"({"id":1.5,"op":"ping"})", R"({"id":1})", "\"\xFF\""}) {
    read(text);
    EXPECT_TRUE(message.fault == Fault::malformed) << text;
  }
  for (const char* text : {R"({"id":1,"op":"ping","data":{},"x":"\ud800"})",
                           R"({"id":1,"op":"ping","data":{},"x":1e9999999999})", R"({"id":1,"op":"fly"})"}) {
    read(text);
    EXPECT_TRUE(message.fault == Fault::sound && message.irregular) << text;
  }
}

TEST_F(Reading, AHostileServerMessageYieldsNothing) {
  for (const std::string& text :
       {std::string(100'000, '['), R"({"re":"7x"})"s, "\xFF"s, R"({"ev":"state","troops":7})"s}) {
    const Update update = read_update(profile, {text});
    EXPECT_TRUE(update.answers.empty() && update.entities.empty());
  }
}

TEST(HostGuard, AlsoCoversAUrlThatAServerHandsBack) {
  const Address base = parse_address("http://127.0.0.1:1/base");
  EXPECT_EQ(follow_url("ws://localhost:2/room?x=1", base).target, "/room?x=1");
  EXPECT_THROW(follow_url("ws://game.example/room", base), UsageError);
}

TEST(HostGuard, AllowsLoopbackAndNamedHostsAlone) {
  const auto allowed = [](const char* url, const std::vector<std::string>& hosts = {}) {
    return may_connect(parse_address(url).host, hosts);
  };
  for (const char* url : {"http://127.0.0.1:1", "ws://127.9.9.9", "http://[::1]:80", "http://LOCALHOST/"})
    EXPECT_TRUE(allowed(url)) << url;
  for (const char* url : {"http://game.example", "http://localhost.example", "http://192.0.2.1", "http://0.0.0.0",
                          "http://[2001:db8::1]", "http://0177.0.0.1", "http://2130706433"}) {
    EXPECT_FALSE(allowed(url)) << url;
  }
  EXPECT_TRUE(allowed("http://Game.example", {"game.EXAMPLE"}));
  EXPECT_FALSE(allowed("http://a.game.example", {"game.example"}));
  for (const char* url : {"http://127.0.0.1.example", "http://127.0.0.1@game.example", "ftp://127.0.0.1",
                          "127.0.0.1:80", "http://127.0.0.1:99999"})
    EXPECT_THROW(parse_address(url), UsageError) << url;
}

TEST(Reports, AServersTextStaysTextAndSecretsStayOut) {
  RunResult run{.findings = {{.rule = "server.alive",
                              .sent = "token=s3cr3t",
                              .seen = "\x1B[2J\xFF\n",
                              .transcript = {{0, false, std::string(495, 'x') + "s3cr3t"}}}}};
  run.redact(std::array{"s3cr3t"s});
  for (const std::string& report : {terminal_report(run), json_report(run), html_report(run), markdown_report(run)}) {
    EXPECT_THAT(report, testing::Not(testing::AnyOf(testing::HasSubstr("s3cr"), testing::HasSubstr("\x1B"),
                                                    testing::HasSubstr("\xFF"))));
    EXPECT_THAT(report, testing::HasSubstr("token=[secret]"));
  }
  EXPECT_EQ(shell_word("a b'; rm"), R"('a b'\''; rm')");
}

}  // namespace
