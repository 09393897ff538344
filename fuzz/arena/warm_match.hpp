#pragma once

#include "fuzz/arena/arena.hpp"
#include "fuzz/arena/last_words.hpp"
#include "harness/campaign/in_process_match.hpp"

namespace foulplay {

// Plays one mutant after another in the same match, with every oracle on. That spares each the joining, and lets it go
// on from where the others have got to. Only one that shows something new is played again alone, for libFuzzer to see.
class WarmMatch {
 public:
  struct Limits {
    std::size_t steps = 0;
    Time time = 0;
    int inputs_to_a_round = 1;  // While none of them is obeyed.
  };
  explicit WarmMatch(Limits limits) : limits_(limits) {}

  // The mutator has just made this. Any other input is from a corpus or a file, and is to be played alone.
  void expect(std::string_view text);
  bool expects(std::string_view text) const { return stage_ != Stage::may_leak && text == mutant_; }

  // The number that the first seat's next command should have.
  std::int64_t next_seq() const { return match_ ? match_->next_seq(0) : 1; }
  // Plays the expected mutant: here as `here`, and if that shows something new, alone. Returns whether it did.
  bool play(const Scenario& here, const std::function<Scenario()>& alone);

  // Whole scenarios that may lead to what a mutant showed here, and did not show alone. The shortest is last.
  std::vector<Scenario> ways_there;

 private:
  enum class Stage : std::uint8_t { made, played, may_leak };
  struct Ended {
    Scenario scenario;
    PlayResult result;
  };

  void begin(const Scenario& input);
  void play_on(std::span<const Step> steps);
  Ended end();
  bool is_spent();
  Scenario last_inputs(std::size_t count) const;

  Arena& arena_ = Arena::instance();
  Limits limits_;
  std::string mutant_;
  Stage stage_ = Stage::may_leak;
  std::optional<InProcessMatch> match_;
  std::vector<std::size_t> starts_;  // The first step of each input.
  Sightings sightings_;
  int inputs_in_round_ = 0;
  bool was_obeyed_ = false;  // In this round.
};

}  // namespace foulplay
