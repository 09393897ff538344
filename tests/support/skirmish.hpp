#pragma once

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "tests/support/literal_history.hpp"

// A small game with numbered replies and whole state. It ends in [promises], so that more can be added to them.
inline const std::string skirmish_profile = R"(version = 1
[[join]]
post = "/login"
capture = { token = "/token" }
secret = "token"
[[join]]
connect = "/?token=${token}"
await = { "/t" = "hello" }
capture = { me = "/id" }
[reply]
seq = "/re"
accepted = { "/ok" = true }
reason = "/why"
tick = "/tick"
throttled = "slow"
unaffordable = "poor"
reasons = { unknown = "unknown", ownership = "theirs" }
[state]
when = { "/t" = "state" }
exact = true
balances = { gold = "/gold" }
values = { aim = "/aim" }
entities.unit = { at = "/units", id = "/id", owner = "/of", private = "/plan", ranges = { "/x" = [0, 9] } }
[commands.move]
send = '{"n":${seq},"t":"move","unit":${unit},"x":${x}}'
slots = { unit = { own = "unit" }, x = { integer = [0, 9] } }
effect = { on = "unit", field = "/x", is = "${x}" }
[commands.line]
send = '{"n":${seq},"t":"line","units":${units}}'
slots.units = { own = "unit", list = [1, 4] }
effect = { on = "units", field = "/x", is = "${position}" }
[commands.hit]
send = '{"n":${seq},"t":"hit","unit":${unit}}'
slots.unit = { rival = "unit" }
[commands.buy]
send = '{"n":${seq},"t":"buy"}'
cost.gold = 60
[commands.aim]
send = '{"n":${seq},"t":"aim","at":${at}}'
slots.at = { integer = [0, 9], lenient = true }
effect = { value = "aim", is = "${at}" }
coalesced = true
[promises]
framing = { close = 1002 }
binary = { close = 1003 }
malformed = { close = 1007 }
size = { bytes = 100, close = 1009 }
rate = { per_second = 10, burst = 10 }
ping = "rate"
abuse = { refusals = 5, window = "1s", close = 1008 }
acks = { cap = 1, reasons = "slow" }
replay = "refused"
order = "seat-then-seq"
takeover = { close = 4000 }
slow_reader = { backlog_bytes = 1000, within = "1s" }
errors = { close = 1011 }
)";

// A History of that game. Each seat has 100 gold, and two units: 1 and 2 are p0's, and 3 and 4 are p1's.
class Skirmish : public LiteralHistory {
 public:
  using Settle = std::function<void(foulplay::Order&)>;

  explicit Skirmish(const std::string& profile_text = skirmish_profile, foulplay::Mode mode = foulplay::Mode::live)
      : LiteralHistory(profile_text, 2, mode) {}

  static void yes(foulplay::Order& order) {
    order.expects_answer = order.answered = true;
    order.outcome = foulplay::Outcome::accepted;
    order.tick = 1;
  }
  static Settle no(const std::string& why) {
    return [why](foulplay::Order& order) {
      yes(order);
      order.outcome = why == "slow" ? foulplay::Outcome::throttled : foulplay::Outcome::refused;
      order.reason = why;
    };
  }
  static void lost(foulplay::Order& order) { order.expects_answer = order.lost = true; }

  // `members` is the message without its braces and its number.
  Skirmish& play(int seat, const std::string& members, const Settle& settle) {
    send(seat, R"({"n":)" + std::to_string(++seq_) + ',' + members + '}', [&](foulplay::Order& order) {
      order.charge.limits = {profile.promises.shared_limit, foulplay::none};
      order.invocation->coalesced = order.call().command == profile.command_index("aim");
      settle(order);
    });
    return *this;
  }
  Skirmish& move(int unit, int to, const Settle& settle) {
    return play(0, R"("t":"move","unit":)" + std::to_string(unit) + R"(,"x":)" + std::to_string(to), settle);
  }
  Skirmish& buy(const Settle& settle, int seat = 0) { return play(seat, R"("t":"buy")", settle); }

  Skirmish& set(int unit, std::string_view field, const boost::json::value& value) {
    units_.at(unit - 1).as_object()[field] = value;
    return *this;
  }
  Skirmish& pay(double amount, int seat = 0) {
    gold.at(seat) -= amount;
    return *this;
  }

  // Shows each seat the state, and ends the round.
  Skirmish& round() {
    for (const int seat : {0, 1}) {
      boost::json::array shown;
      for (const boost::json::value& unit : units_) {
        if (!profile.promises.fog || seat == 1 || unit.at("id") != 4) shown.push_back(unit);
      }
      hear({seat}, serialize(boost::json::object{{"t", "state"},
                                                 {"turn", "p1"},
                                                 {"gold", gold.at(seat)},
                                                 {"aim", seat == 0 ? aim : 0},
                                                 {"units", shown}}));
    }
    check();
    now += foulplay::from_ms(1000);
    return *this;
  }
  // The legal move that makes a refused one count.
  Skirmish& twin() { return move(1, 7, yes).set(1, "x", 7).round(); }

  std::array<double, 2> gold{100, 100};
  int aim = 0;

 private:
  int seq_ = 0;
  boost::json::array units_ = boost::json::parse(R"([{"id":1,"of":"p0","x":5}, {"id":2,"of":"p0","x":5},
                                                     {"id":3,"of":"p1","x":5}, {"id":4,"of":"p1","x":5}])")
                                  .as_array();
};
