#pragma once

#include <list>
#include <queue>

#include "load/bot.hpp"

namespace foulplay {

// One thread's plain bots, on one timer.
class Crowd final : public Actor {
 public:
  // `others_joining` counts the thread's full matches that are still taking their first seats.
  Crowd(Worker& worker, Network& network, std::vector<Lineup> lineups, const int& others_joining);

  void poll() override;
  Time deadline() const override;
  bool done() const override { return done_; }

 private:
  struct Party {
    Lineup lineup;
    int first = 0;                        // In `bots_`.
    int serial = none;                    // As the plan counts them; `none` while the lineup should be empty.
    bool afresh = false;                  // Those who are seated are to make way for new players.
    bool busy = false;                    // Its errand is queued or under way.
    std::unique_ptr<MatchTicket> ticket;  // Kept only if it holds secrets from a file.

    bool wanted() const { return serial != none; }
  };
  struct Errand {
    Errand(Crowd& crowd, Party& match)
        : context(crowd.worker_.profile, crowd.shared_.network), lane{crowd.fill(context, match)} {}
    TaskContext context;
    Lane lane;
  };
  using Turn = std::pair<Time, int>;

  std::span<Bot> bots_of(const Party& match) { return std::span(bots_).subspan(match.first, match.lineup.honest); }
  Task fill(TaskContext& context, Party& match);
  void queue(int match);
  void run_errands();
  void follow_the_plan(Time now);
  void take_turn(int index, Time due, Time now);
  Time on_the_beat(Time due) const { return due - (due - worker_.start()) % beat_; }

  Worker& worker_;
  Bot::Shared shared_;
  const int& others_joining_;
  std::vector<Party> matches_;
  std::vector<Bot> bots_;
  std::queue<int> queued_;
  std::list<Errand> errands_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  Time beat_ = 1;
  Time next_look_ = 0;
  Time spoke_at_ = shared_.network.now();
  bool ready_ = false;
  bool started_ = false;
  bool done_ = false;
};

}  // namespace foulplay
