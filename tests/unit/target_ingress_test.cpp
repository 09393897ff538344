#include <fmt/format.h>

#include "tests/support/bench.hpp"

namespace {

const json::object aim{{"t", "aim"}, {"x", 1}, {"y", 2}};
const json::object futile{{"t", "move"}, {"ids", json::array{"none"}}, {"x", 1}, {"y", 2}};
const json::object ping{{"v", 1}, {"type", "ping"}, {"n", 7}};

struct Ingress : Bench {
  // Stale commands are offences that no rate takes a share of.
  void offend(BenchClient& client, int times) {
    while (times-- > 0) {
      client.seq = 0;
      send(client, aim);
    }
  }
};

TEST_F(Ingress, ClosesEachKindOfBadMessageWithItsCode) {
  const auto commands = [](std::string_view list) {
    return fmt::format(R"({{"v":1,"type":"commands","cmds":[{}]}})", list);
  };
  const std::vector<std::pair<std::string, int>> cases{{"{", 1007},
                                                       {"null", 1007},
                                                       {"\"\xFF\"", 1007},
                                                       {R"({"v":2,"type":"ping","n":1})", 1007},
                                                       {R"({"v":1,"type":"ping","n":1,"n":1})", 1007},
                                                       {R"({"v":1,"type":"ping","n":1.0})", 1007},
                                                       {R"({"v":1,"type":"ping","n":2147483648})", 1007},
                                                       {R"({"v":1,"type":"ping"})", 1007},
                                                       {commands(""), 1007},
                                                       {commands(R"({"seq":0,"t":"aim","x":1,"y":1})"), 1007},
                                                       {commands(R"({"seq":1,"t":"fly"})"), 1007},
                                                       {commands(R"({"seq":1,"t":"aim","x":1,"y":1,"z":1})"), 1007},
                                                       {R"({"v":1,"type":"hello","token":"x"})", 1002},
                                                       {std::string(1025, ' '), 1009}};
  for (const auto& [text, code] : cases) {
    BenchClient& client = join(0);
    core.receive(client, text, false);
    EXPECT_EQ(client.closed, code) << text;
  }
}

TEST_F(Ingress, WantsAGoodHelloFirstAndSoon) {
  BenchClient& early = connect();
  say(early, ping);
  EXPECT_EQ(early.closed, 1002);
  EXPECT_EQ(hello("guess").closed, 4003);
  BenchClient& mute = connect();
  BenchClient& idle = join(0);
  pass_ms(4900);
  EXPECT_EQ(mute.closed, 0);
  pass_ms(50);
  EXPECT_EQ(mute.closed, 4002);
  pass_ms(24'950);
  EXPECT_EQ(idle.closed, 0);
  pass_ms(50);
  EXPECT_EQ(idle.closed, 4001);
  pass_ms(30'000);
  EXPECT_EQ(hello(lobby.at("tokens").at(0)).closed, 4003) << "the match has been removed";
}

TEST_F(Ingress, CapsNetworkRefusalsAndCountsEverything) {
  BenchClient& client = join(0);
  send(client, futile, 50);
  tick();
  EXPECT_EQ(client.frame.at("acks").as_array().size(), 20 + 8);
  EXPECT_EQ(client.frame.at("counts"),
            json::parse(R"({"applied":0,"refused":28,"capped":22,"dropped":0,"superseded":0,"stale":0})"));
  EXPECT_EQ(client.number("/lastSeq"), 50);
}

TEST_F(Ingress, ABucketRefillsContinuously) {
  BenchClient& client = join(0);
  send(client, futile, 20);
  pass_ms(49);
  EXPECT_EQ(order(client, futile), "RATE_LIMITED");
  EXPECT_EQ(order(client, futile), "UNKNOWN_ENTITY");
}

TEST_F(Ingress, TheByteBudgetIsExact) {
  BenchClient& client = join(0);
  for (int seq = 1; seq <= 17; ++seq) {
    std::string text = fmt::format(R"({{"v":1,"type":"commands","cmds":[{{"seq":{},"t":"aim","x":1,"y":1}}]}})", seq);
    text.resize(1024, ' ');
    core.receive(client, text, false);
  }
  tick();
  EXPECT_EQ(client.frame.at("acks"), json::parse(R"([{"seq":17,"code":1,"reason":"RATE_LIMITED"}])"));
  EXPECT_EQ(client.number("/counts/superseded"), 15);
}

TEST_F(Ingress, AFullRingDropsAndCounts) {
  BenchClient& client = join(0);
  json::object big = futile;
  big["ids"] = json::array(64, "u1");
  send(client, big, 20);
  tick();
  EXPECT_EQ(client.number("/counts/applied"), 4096 / (16 + 64 * 4));
  EXPECT_EQ(client.number("/counts/dropped"), 5);
}

TEST_F(Ingress, AbuseClosesAtTheThirdWindowsSixtyFifth) {
  BenchClient& client = join(0);
  send(client, aim);
  for (const int offences : {65, 65, 64, 65, 0, 65, 65}) {
    offend(client, offences);
    pass_ms(1000);
  }
  offend(client, 64);
  EXPECT_EQ(client.closed, 0);
  offend(client, 1);
  EXPECT_EQ(client.closed, 1008);
}

TEST_F(Ingress, PingsPastTheAllowanceGetNoPong) {
  BenchClient& client = join(0);
  client.heard.clear();
  core.receive_ping_or_pong(client, 0);
  for (int count = 0; count < 30; ++count) say(client, ping);
  EXPECT_EQ(client.heard.size(), 19);
  EXPECT_EQ(client.heard.back().at("n"), 7);
}

TEST_F(Ingress, ANewConnectionTakesTheSeatOnceItsCommandsSettle) {
  BenchClient& first = join(0);
  send(first, {{"t", "marketSell"}, {"good", "crystal"}, {"qty", 1}});
  const BenchClient& second = join(0);
  EXPECT_EQ(first.closed, 4000);
  EXPECT_EQ(second.heard.front().at("lastSeq"), 1);
  EXPECT_EQ(second.number("/self/crystal"), 39);
  EXPECT_EQ(second.number("/counts/applied"), 0);
}

TEST_F(Ingress, UndrainedOutputIsCutOff) {
  BenchClient& slow = join(0);
  BenchClient& swamped = join(1);
  slow.backlog = 1;
  swamped.backlog = std::size_t{256} * 1024 + 1;
  pass_ms(2950);
  EXPECT_EQ(swamped.closed, 1013);
  EXPECT_EQ(slow.closed, 0);
  tick();
  EXPECT_EQ(slow.closed, 1013);
}

TEST_F(Ingress, AMatchAtRestSendsNothing) {
  const BenchClient& client = join(0);
  tick(100);
  EXPECT_EQ(client.heard.size(), 2);
}

TEST_F(Ingress, TheLobbyNamesTheCauseOfARefusal) {
  for (const auto& [body, cause] :
       {std::pair(R"({"seats":9})", "seats"), {R"({"ai":["p3"]})", "ai"}, {R"({"fgo":1})", "fgo"}, {"[", "JSON"}}) {
    const foulplay::Response response = core.serve({"POST", "/matches", {}, body});
    EXPECT_EQ(response.status, 400);
    EXPECT_THAT(response.body, testing::HasSubstr(cause));
  }
  EXPECT_THAT(core.serve({"GET", "/metrics"}).body, testing::HasSubstr("foulplay_matches 1\n"));
}

TEST(Limits, ThatCouldNotHoldAreRefused) {
  EXPECT_FALSE(target::ingress::Limits{}.contradiction());
  EXPECT_TRUE(target::ingress::Limits{.budget_bytes = 1023}.contradiction());
  EXPECT_TRUE(target::ingress::Limits{.abuse_window_ms = 0}.contradiction());
}

}  // namespace
