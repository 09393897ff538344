#pragma once

#include "harness/codec/reading.hpp"
#include "harness/oracle/referee.hpp"
#include "harness/profile/load.hpp"
#include "harness/state/updates.hpp"

// A History written by hand, for testing an oracle with no server. Seats are named p0, p1 and so on.
class LiteralHistory {
 public:
  explicit LiteralHistory(const std::string& profile_text, int seats = 2)
      : profile(foulplay::parse_profile(profile_text, "test.toml")) {
    for (int seat = 0; seat < seats; ++seat) join(seat, foulplay::Standing::member, profile.cast_of(seat));
  }

  LiteralHistory& join(int seat, foulplay::Standing standing, foulplay::Roles cast = 0) {
    const boost::json::object variables{{"me", "p" + std::to_string(seat)}};
    record(foulplay::Placed{seat, standing, cast});
    record(foulplay::Connecting{seat, &variables});
    return record(foulplay::Identified{seat, &variables});
  }

  // The message is read back against the profile. It settles with no numbered answer, unless `settle` gives it one.
  LiteralHistory& send(int seat, const std::string& payload, const std::function<void(foulplay::Order&)>& settle = {}) {
    auto message = std::make_shared<foulplay::Message>(foulplay::Message{.seat = seat, .payload = payload});
    for (foulplay::Order& order :
         read_outgoing(*message, {profile, scene_.views, scene_.variables, scene_.roster, seat})) {
      order.message = message;
      order.expects_answer = false;
      order.charge.within_rate = true;
      if (settle) settle(order);
      record(std::move(order));
    }
    return *this;
  }

  LiteralHistory& hear(std::initializer_list<int> seats, const std::string& text) {
    for (const int seat : seats) {
      const foulplay::Update update = read_update(profile, {text}, scene_.views.at(seat).me.value_or(""));
      record(foulplay::Heard{.seat = seat, .text = text, .update = &update});
    }
    return *this;
  }

  LiteralHistory& check() { return record(foulplay::Checkpoint{}); }

  LiteralHistory& record(foulplay::Event event) {
    scene_.follow(event);
    referee_.record(std::move(event));
    return *this;
  }

  const foulplay::View& view(int seat) const { return scene_.views.at(seat); }

  // These end the History.
  foulplay::PlayResult result() { return referee_.finish(); }
  std::set<std::string> violated() {
    std::set<std::string> rules;
    for (const foulplay::Finding& finding : result().findings) rules.emplace(finding.rule);
    return rules;
  }

  const foulplay::Profile profile;

 private:
  foulplay::Scene scene_{profile};
  foulplay::Referee referee_{profile, foulplay::every_rule(), foulplay::Mode::live, 0};
};
