#pragma once

#include <random>

#include "harness/codec/reading.hpp"
#include "harness/oracle/referee.hpp"
#include "harness/profile/load.hpp"
#include "harness/state/updates.hpp"

// A History written by hand, for testing an oracle with no server. Seats are named p0, p1 and so on.
class LiteralHistory {
 public:
  explicit LiteralHistory(const std::string& profile_text, int seats = 2, foulplay::Mode mode = foulplay::Mode::live)
      : profile(foulplay::parse_profile(profile_text, "test.toml")),
        referee_(profile, foulplay::every_rule(), mode, 0) {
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
    return send(foulplay::Message{.seat = seat, .payload = payload, .carries_call = true}, settle);
  }

  LiteralHistory& send(foulplay::Message written, const std::function<void(foulplay::Order&)>& settle = {}) {
    auto message = std::make_shared<foulplay::Message>(std::move(written));
    last_sent = message;
    for (foulplay::Order& order :
         read_outgoing(*message, {profile, scene_.views, scene_.variables, scene_.roster, message->seat})) {
      order.message = message;
      order.expects_answer = false;
      order.charge.within_rate = true;
      order.sent_at = order.settled_at = now;
      if (settle) settle(order);
      record(std::move(order));
    }
    return *this;
  }

  LiteralHistory& hear(std::initializer_list<int> seats, const std::string& text) {
    for (const int seat : seats) {
      const foulplay::Update update = read_update(profile, {text}, scene_.views.at(seat).me.value_or(""));
      record(foulplay::Heard{.seat = seat, .at = now, .text = text, .update = &update});
    }
    return *this;
  }

  LiteralHistory& check() { return record(foulplay::Checkpoint{.at = now}); }

  // From here on, unrelated traffic comes between the events, and each order is sent sooner and answered later.
  void disturb(unsigned seed) { dice_.emplace(seed); }

  LiteralHistory& record(foulplay::Event event) {
    if (dice_ && !std::holds_alternative<foulplay::Heard>(event)) meddle_with(event);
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
  foulplay::Time now = foulplay::from_ms(1000);
  std::shared_ptr<const foulplay::Message> last_sent;

 private:
  void meddle_with(foulplay::Event& event) {
    std::mt19937& dice = *dice_;
    if (auto* order = std::get_if<foulplay::Order>(&event)) {
      order->sent_at -= static_cast<foulplay::Time>(dice() % 200'000);
      order->settled_at += static_cast<foulplay::Time>(dice() % 400'000);
    }
    if (auto* closure = std::get_if<foulplay::Closure>(&event))
      closure->at += static_cast<foulplay::Time>(dice() % 400'000);
    const std::array<std::string, 5> chatter{R"({"t":"news","ok":false,"gold":)" + std::to_string(dice() % 200) + "}",
                                             R"({"t":"presence","id":"p1","units":[],"why":"slow"})", "[1,2,3]",
                                             "not JSON", R"({"t":"clock","tick":7,"stage":"game"})"};
    while (dice() % 3 == 0) hear({static_cast<int>(dice() % 2)}, chatter.at(dice() % chatter.size()));
  }

  std::optional<std::mt19937> dice_;
  foulplay::Scene scene_{profile};
  foulplay::Referee referee_;
};
