#pragma once

#include "harness/drive/desk.hpp"
#include "harness/oracle/referee.hpp"
#include "harness/wire/symbols.hpp"

namespace foulplay {

struct TableOptions {
  RuleSet rules = RuleSet().set();
  Mode mode = Mode::live;
  std::size_t transcript_lines = 24;
  Time deadline = never;
};

// What the seats of one match share.
struct Table : Desk {
  Table(const Profile& played, Network& through, const TableOptions& options)
      : Desk(played, through),
        casebook(played, options.transcript_lines),
        referee(court, options.rules, options.mode) {}

  Situation situation(int seat) const { return {profile, views, variables, referee.roster(), seat}; }
  PlayResult finish() {
    casebook.result().secrets = secrets;
    return casebook.finish();
  }
  void break_off_if_troubled() const {
    if (!trouble.empty()) throw BrokeOff(trouble, false);
  }

  Views views;
  std::array<json::object, seat_count> variables;
  Casebook casebook;
  Court court{profile, views, variables, casebook};
  Referee referee;
  // The server went past one of our limits, so nothing more can be judged.
  std::string trouble;
  // Told of each order as it settles.
  std::function<void(const Order&)> on_settled;
};

}  // namespace foulplay
