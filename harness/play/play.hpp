#pragma once

#include "harness/play/intruder.hpp"
#include "harness/play/player.hpp"

namespace foulplay {

// Lets one case at a time reach a server that we cannot restart, so that its death can be pinned on one input.
struct Turnstile {
  const void* holder = nullptr;
  Time free_at = 0;
};

// One scenario being played on a fresh match.
class Play final : public Actor {
 public:
  Play(const Profile& profile, const Scenario& scenario, Network& network, History& history, Time deadline,
       Turnstile* turnstile = nullptr);
  ~Play() override;

  void poll() override { match_.advance(lane_); }
  Time deadline() const override { return lane_.waiter.deadline(); }
  bool done() const override { return lane_.task.done(); }
  Course course() const;

 private:
  Task run();
  Task perform(std::size_t index);
  Task take_seat(int index);
  Task check();
  Task send(const Step& step, std::size_t index);
  Task deliver(Player& seat, Parcel parcel, bool rush);
  Task repeat(const Step& step, std::size_t index);
  Task spend(const Step& step, std::size_t index);
  Task resume_reading(Player& seat);
  Task arrange_turn(const Step& step, std::size_t index);
  Task intrude(const Step& step);
  Task overfill();
  Task take_over(Player& seat);
  void release_turnstile();

  const Scenario& scenario_;
  Match match_;
  Course course_;
  std::size_t step_ = 0;
  Turnstile* turnstile_;
  MatchTicket ticket_;
  std::map<int, Player> seats_;
  std::optional<Intruder> intruder_;  // Stays until the next check.
  std::array<std::shared_ptr<const Message>, seat_count> last_sent_;
  std::shared_ptr<const Message> exposed_;
  std::size_t repeating_ = 0;  // The latest repeat step: what its turns find needs it too.
  bool unchecked_ = true;

  int last_mover_ = none;  // Since the last check.
  Time deadline_;
  Lane lane_{run()};
};

}  // namespace foulplay
