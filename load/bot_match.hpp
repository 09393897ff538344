#pragma once

#include "harness/drive/seat.hpp"
#include "harness/probe/random_play.hpp"
#include "load/latency.hpp"
#include "load/swarm.hpp"

namespace foulplay {

struct SwarmTally {
  std::int64_t bots = 0;
  std::int64_t sent = 0;
  std::int64_t late_sends = 0;
  Latencies latencies;
  std::map<std::string, std::int64_t> refusals;
  std::map<std::string, std::int64_t> closes;
};

// The bots of one match. They send on schedule whether or not answers have come, and latency runs from the scheduled
// moment, so a stall cannot hide.
class BotMatch final : public Actor {
 public:
  static constexpr int seats = 2;

  BotMatch(const Profile& profile, Network& network, const SwarmPlan& plan, int first_bot, SwarmTally& tally);

  void poll() override { table_.waiter.run(task_, table_.now()); }
  Time deadline() const override { return table_.waiter.deadline(); }
  bool done() const override { return task_.done(); }

  Casebook& casebook() { return table_.casebook; }

 private:
  Task run();
  Task play();
  void send_command(Seat& seat, Time scheduled);
  void count(const Order& order);

  const SwarmPlan& plan_;
  int bots_;
  SwarmTally& tally_;
  Table table_;
  Dice dice_;
  std::deque<Seat> seats_;
  std::map<const Message*, Time> scheduled_;
  Task task_ = run();
};

}  // namespace foulplay
