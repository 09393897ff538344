#pragma once

#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <deque>

#include "fuzz/reference/target_core.hpp"
#include "harness/model/json.hpp"

namespace json = boost::json;

// A hand-driven client of the target's core, which shares nothing with the harness's seats.
struct BenchClient final : foulplay::Core::Client {
  void send(std::string_view text) override {
    const json::value& message = heard.emplace_back(json::parse(text));
    if (message.at("type") != "frame") return;
    frame = message;
    for (const auto& entity : message.at("entities").as_array()) entities[foulplay::text_of(entity.at("id"))] = entity;
    for (const auto& id : message.at("gone").as_array()) entities.erase(foulplay::text_of(id));
  }
  void close(int code) override { closed = code; }
  std::size_t unsent_bytes() const override { return backlog; }

  // The id of the nth entity in view with this owner and kind.
  std::string id(const json::value& owner, std::string_view kind, int nth = 0) const {
    for (int number = 1; number < 500; ++number) {
      const auto found = entities.find("u" + std::to_string(number));
      if (found != entities.end() && found->second.at("owner") == owner &&
          found->second.at("kind").as_string() == kind && nth-- == 0)
        return found->first;
    }
    return "";
  }
  std::int64_t number(std::string_view pointer) const { return frame.at_pointer(pointer).as_int64(); }

  std::vector<json::value> heard;
  json::value frame;
  std::map<std::string, json::value> entities;
  int closed = 0;
  int seq = 0;
  std::size_t backlog = 0;
};

// One match on the target's core, on a fake clock.
class Bench : public testing::Test {
 protected:
  explicit Bench(const std::string& options = "")
      : lobby(json::parse(core.serve({"POST", "/matches", {}, options}).body)) {}

  BenchClient& connect() {
    core.connect(clients.emplace_back(), {"GET", "/play"});
    return clients.back();
  }
  BenchClient& hello(const json::value& token) {
    BenchClient& client = connect();
    say(client, {{"v", 1}, {"type", "hello"}, {"token", token}});
    return client;
  }
  BenchClient& join(int seat) {
    BenchClient& client = hello(seat < 0 ? lobby.at("spectatorToken") : lobby.at("tokens").at(seat));
    tick();
    return client;
  }
  void say(BenchClient& client, const json::object& message) { core.receive(client, json::serialize(message), false); }
  void send(BenchClient& client, json::object command, int times = 1) {
    while (times-- > 0) {
      command["seq"] = ++client.seq;
      say(client, {{"v", 1}, {"type", "commands"}, {"cmds", json::array(1, command)}});
    }
  }
  // Sends, ticks, and returns the reason for refusing or "ok".
  std::string order(BenchClient& client, const json::object& command) {
    send(client, command);
    tick();
    EXPECT_EQ(client.closed, 0);
    EXPECT_EQ(client.number("/lastSeq"), client.seq);
    const json::array& acks = client.frame.at("acks").as_array();
    return acks.empty() ? "ok" : foulplay::text_of(acks.back().at("reason"));
  }
  void tick(int ticks = 1) { pass_ms(std::int64_t{50} * ticks); }
  void pass_ms(std::int64_t ms) { core.advance(now_us += ms * 1000); }

  std::deque<BenchClient> clients;
  foulplay::TargetCore core;
  json::value lobby;
  std::int64_t now_us = 0;
};
