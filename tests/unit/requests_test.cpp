// Keys, URLs, cookies, redirects and compression, against their specifications. Nothing here opens a socket.
#include "harness/play/requests.hpp"

#include <gmock/gmock.h>

#include "harness/model/files.hpp"
#include "harness/play/cookies.hpp"
#include "harness/transport/frames.hpp"

namespace {

using namespace foulplay;
using namespace std::string_literals;

TEST(HandshakeKey, IsSixteenFreshBytesThatTheSeedRepeats) {
  EXPECT_THAT(handshake_key(1, 0), testing::MatchesRegex("[A-Za-z0-9+/]{22}=="));
  EXPECT_NE(handshake_key(1, 0), handshake_key(1, 1));
  EXPECT_NE(handshake_key(1, 0), handshake_key(2, 0));
  EXPECT_EQ(handshake_key(1, 7), handshake_key(1, 7));
}

// The sample of RFC 6455 1.3.
TEST(HandshakeKey, MustBeAnsweredByItsOwnDigest) {
  const std::string_view answer = "HTTP/1.1 101 OK\r\nSec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n\r\n";
  std::string_view bytes = answer;
  EXPECT_EQ(ResponseReader(sample_key).read(bytes, false).value_or(Response{}).status, 101);
  bytes = answer;
  EXPECT_THROW(ResponseReader(handshake_key(1, 0)).read(bytes, false), std::runtime_error);
}

TEST(Url, IsSentAsABrowserSendsIt) {
  EXPECT_EQ(parse_address("ws://localhost/a b/{c}?d[]=e|f g&h={\"i\"}%2F%").target,
            "/a%20b/%7Bc%7D?d[]=e|f%20g&h={%22i%22}%2F%");
  EXPECT_EQ(parse_address("ws://localhost?x=\xC3\xA9\r\n").target, "/?x=%C3%A9%0D%0A");
}

struct Cookies : testing::Test {
  void set(const std::string& url, const std::string& cookie) {
    keep_cookies({{"set-cookie", cookie}}, parse_address(url), 1000, jar);
  }
  std::string sent_to(const std::string& url, std::int64_t now = 1000) const {
    return cookie_header(jar, parse_address(url), now);
  }

  json::object jar;
};

TEST_F(Cookies, KeepToTheirHostOrDomain) {
  set("http://a.game.example/", "own=1");
  set("http://a.game.example/", "wide=2; Domain=.Game.example");
  set("http://a.game.example/", "foreign=3; Domain=other.example");
  EXPECT_EQ(sent_to("ws://a.game.example:9/"), "own=1; wide=2");
  EXPECT_EQ(sent_to("ws://b.a.game.example/"), "wide=2");
  EXPECT_EQ(sent_to("ws://endgame.example/") + sent_to("ws://other.example/"), "");
}

TEST_F(Cookies, KeepToTheirPathWithTheLongestFirst) {
  set("http://localhost/api/login", "id=wide; Path=/");
  set("http://localhost/api/login", "id=narrow");
  EXPECT_EQ(sent_to("http://localhost/api/me?x=/"), "id=narrow; id=wide");
  EXPECT_EQ(sent_to("http://localhost/apiary"), "id=wide");
}

TEST_F(Cookies, EndByMaxAgeBeforeExpires) {
  set("http://localhost/", "a=1; Max-Age=10; Expires=Thu, 01 Jan 1970 00:00:00 GMT");
  set("http://localhost/", "b=2; expires=Thu, 01-Jan-70 00:20:00 GMT");
  EXPECT_EQ(sent_to("http://localhost/", 1009), "a=1; b=2");
  EXPECT_EQ(sent_to("http://localhost/", 1010), "b=2");
  set("http://localhost/", "b=; Max-Age=0");
  EXPECT_EQ(sent_to("http://localhost/"), "a=1");
}

TEST_F(Cookies, AreSecureOnlyOverTlsOrLoopback) {
  set("https://game.example/", "a=1; Secure");
  set("http://127.0.0.1/", "b=2; Secure");
  EXPECT_EQ(sent_to("wss://game.example/") + sent_to("ws://game.example/") + sent_to("ws://127.0.0.1/"), "a=1b=2");
}

struct Redirects : testing::Test {
  Request follow(int status, const std::string& location) const {
    return redirected(login, status, location, {}, home);
  }

  Address home = parse_address("http://127.0.0.1:1/base");
  Request login{"POST", "/auth/login", {{"Authorization", "Bearer x"}, {"X-Key", "y"}, {"User-Agent", "z"}}, "{}"};
};

TEST_F(Redirects, KeepTheMethodAndTheBodyOnlyFor307And308) {
  const Request again = follow(307, "../v2/login?a[]=1");
  EXPECT_EQ(again.method + ' ' + again.target + ' ' + again.body, "POST http://127.0.0.1:1/base/v2/login?a[]=1 {}");
  const Request other = follow(302, "/home");
  EXPECT_EQ(other.method + ' ' + other.target + other.body, "GET http://127.0.0.1:1/home");
  EXPECT_EQ(other.headers, login.headers);
}

TEST_F(Redirects, TakeNoCredentialToAnotherOrigin) {
  EXPECT_EQ(follow(303, "//127.0.0.1:2/").headers, (Headers{{"User-Agent", "z"}}));
  EXPECT_THROW(follow(307, "http://127.0.0.1:2/"), UsageError);
}

TEST_F(Redirects, PassTheHostGuard) {
  EXPECT_THROW(follow(302, "http://game.example/"), UsageError);
  home.allowed_hosts = {"game.example"};
  EXPECT_EQ(follow(302, "http://game.example/").target, "http://game.example/");
}

std::vector<std::string> inflated(const std::string& frames) {
  FrameReader reader;
  reader.agree_to_deflate();
  std::vector<std::string> messages;
  for (std::string_view bytes = frames; const auto item = reader.next(bytes);) messages.emplace_back(item->payload);
  return messages;
}

// The samples of RFC 7692 7.2.3: fragments, a window that is shared, and a final block.
TEST(Deflate, ReadsTheSamplesOfItsRfc) {
  const std::string hello = "\xC1\x07\xF2\x48\xCD\xC9\xC9\x07\x00"s;
  EXPECT_THAT(inflated("\x41\x03\xF2\x48\xCD\x80\x04\xC9\xC9\x07\x00"s + "\xC1\x05\xF2\x00\x11\x00\x00"s +
                       "\xC1\x08\xF3\x48\xCD\xC9\xC9\x07\x00\x00"s + hello),
              testing::ElementsAre("Hello", "Hello", "Hello", "Hello"));
  EXPECT_EQ(deflated("Hello"), hello.substr(2));
}

TEST(Deflate, RefusesABadStreamAndABomb) {
  EXPECT_THROW(inflated("\xC1\x02\xFF\xFF"), std::runtime_error);
  const std::string bomb = deflated(std::string(FrameReader::max_message_bytes + 1, ' '));
  EXPECT_THROW(Inflater().inflate(bomb, FrameReader::max_message_bytes), std::runtime_error);
}

}  // namespace
