#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// How long an input's effect is waited for: at first, and at most.
inline constexpr Time usual_lateness = from_ms(600);
inline constexpr Time most_lateness = from_ms(3000);

// Traces a death to its input, by playing less and less on a fresh server.
class DeathInquiry {
 public:
  using Play = std::function<std::vector<PlayResult>(std::span<const Scenario>)>;

  // A match that was being played, or had just been, when the server died.
  struct Suspect {
    Scenario scenario;
    Course course;
    std::optional<std::size_t> index;  // In the batch in hand.
  };

  struct Verdict {
    Finding death;
    std::optional<std::size_t> index;  // The culprit's.
    std::optional<Step> killer;
    bool kills_alone = false;
    bool needs_no_step = false;  // So nothing else can be tried.
  };

  DeathInquiry(Runner& runner, Play play) : runner_(runner), play_(std::move(play)) {}

  // For the first death of a run, it also tries whether merely coming and going does it.
  Verdict trace(std::vector<Suspect> suspects, Time died_at, bool is_first);
  bool server_is_back() const { return back_; }

 private:
  bool is_dead() const { return play_(std::array{Scenario{}}).front().lost_server; }
  void revive();
  bool kills(std::span<const Scenario> scenarios);
  bool kills(const Scenario& scenario) { return kills(std::array{scenario}); }
  const Suspect* single_out(std::span<const Suspect> suspects);
  Scenario cut_down(Scenario scenario);
  Verdict proven(const Suspect& culprit);
  Verdict verdict_on(const Suspect& suspect, Scenario scenario, std::string seen) const;

  Runner& runner_;
  Play play_;
  bool back_ = false;
  bool was_cut_short_ = false;
  Time lateness_ = usual_lateness;
  std::string output_;  // Of the latest death, as is the next.
  std::optional<Course::Exposure> exposure_;
};

}  // namespace foulplay
