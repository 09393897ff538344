#pragma once

#include "harness/campaign/judged_play.hpp"
#include "harness/transport/in_process.hpp"

namespace foulplay {

// One match on a core in this process. It can be given its steps a few at a time.
class InProcessMatch {
 public:
  // Plays the scenario's steps. `observe` is told of each order as it settles.
  InProcessMatch(const Profile& profile, Scenario scenario, std::unique_ptr<Core> core, const MatchOptions& options,
                 std::function<void(const Order&)> observe = {});

  void play_on(std::span<const Step> steps);
  // It has broken off, and takes no more steps.
  bool is_over() const { return crashed_ || judged_.play.done(); }
  // With every step that it has been given.
  const Scenario& scenario() const { return scenario_; }
  Time now() const { return network_.now(); }
  std::int64_t next_seq(int seat) const { return judged_.play.next_seq(seat); }
  // Its findings and features, up to the last checkpoint.
  PlayResult& so_far() { return judged_.referee.so_far(); }
  PlayResult finish();

 private:
  void run();
  void record_crash(const std::exception& error);

  Scenario scenario_;
  InProcessNetwork network_;
  JudgedPlay judged_;
  bool judges_replay_;
  bool crashed_ = false;
};

}  // namespace foulplay
