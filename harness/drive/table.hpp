#pragma once

#include "harness/drive/network.hpp"
#include "harness/drive/task.hpp"
#include "harness/oracle/referee.hpp"
#include "harness/wire/symbols.hpp"

namespace foulplay {

struct TableOptions {
  RuleSet rules = RuleSet().set();
  Mode mode = Mode::live;
  bool keep_transcript = true;
};

// Ends a play early.
class BrokeOff : public std::runtime_error {
 public:
  BrokeOff(const std::string& cause, bool server_silent) : std::runtime_error(cause), lost_server(server_silent) {}
  bool lost_server;
};

// How long a live server may take over anything before it counts as not responding.
inline constexpr Time patience = from_ms(10'000);

// What the seats of one match share.
struct Table {
  Table(const Profile& played, Network& through, const TableOptions& options)
      : profile(played),
        network(through),
        casebook(played, options.keep_transcript),
        referee(court, options.rules, options.mode) {}

  Time now() const { return network.now(); }
  Situation situation(int seat) const { return {profile, views, variables, referee.roster(), seat}; }
  Waiter::Awaiter until(std::function<bool()> condition, Time limit) {
    return waiter.until(std::move(condition), now() + limit);
  }
  Waiter::Awaiter sleep_until(Time time) {
    return waiter.until([this, time] { return now() >= time; }, time);
  }

  const Profile& profile;
  Network& network;
  Views views;
  std::array<json::object, seat_count> variables;
  Casebook casebook;
  Court court{profile, views, variables, casebook};
  Referee referee;
  Waiter waiter;
  // Told of each order as it settles.
  std::function<void(const Order&)> on_settled;
};

}  // namespace foulplay
