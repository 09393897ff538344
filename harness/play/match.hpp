#pragma once

#include "harness/codec/symbols.hpp"
#include "harness/oracle/referee.hpp"
#include "harness/transport/task_context.hpp"

namespace foulplay {

struct MatchOptions {
  RuleSet rules = every_rule();
  Mode mode = Mode::live;
  std::size_t transcript_lines = 24;
  Time deadline = never;
};

// What the seats of one match share.
struct Match : TaskContext {
  Match(const Profile& played, Network& through, const MatchOptions& options)
      : TaskContext(played, through),
        log(played, options.transcript_lines),
        referee(context, options.rules, options.mode) {}

  Situation situation(int seat) const { return {profile, views, variables, referee.roster(), seat}; }
  PlayResult finish() {
    log.result().secrets = secrets;
    return log.finish();
  }
  void break_off_if_troubled() const {
    if (!trouble.empty()) throw BrokeOff(trouble, false);
  }

  Views views;
  std::array<json::object, seat_count> variables;
  VerdictLog log;
  OracleContext context{profile, views, variables, log};
  Referee referee;
  // The server went past one of our limits, so nothing more can be judged.
  std::string trouble;
  // Told of each order as it settles.
  std::function<void(const Order&)> on_settled;
};

}  // namespace foulplay
