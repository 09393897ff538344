#pragma once

#include "harness/oracle/referee.hpp"
#include "harness/play/play.hpp"

namespace foulplay {

struct MatchOptions {
  RuleSet rules = every_rule();
  Mode mode = Mode::live;
  std::size_t transcript_lines = 24;
  Time deadline = never;  // Of the whole run, on the live clock.
};

// A play, and the referee that reads its History.
struct JudgedPlay final : Actor {
  JudgedPlay(const Profile& profile, const Scenario& scenario, Network& network, const MatchOptions& options,
             Company company = {})
      : referee(profile, options.rules, options.mode, options.transcript_lines),
        play(profile, scenario, network, referee, std::move(company)) {}

  void poll() override { play.poll(); }
  Time deadline() const override { return play.deadline(); }
  bool done() const override { return play.done() || (play.open_ended && play.has_played_every_step()); }
  PlayResult finish() { return referee.finish(play.course()); }

  Referee referee;
  Play play;
};

}  // namespace foulplay
