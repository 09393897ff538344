#pragma once

#include <chrono>
#include <filesystem>

#include "fuzz/arena/feedback.hpp"
#include "fuzz/arena/memory.hpp"
#include "fuzz/arena/subject.hpp"
#include "fuzz/campaign/journal.hpp"

namespace foulplay {

// What every fuzz target over a core shares: it plays an input's scenario, and records what the oracles find.
// Under a campaign a finding is shrunk and saved, and fuzzing goes on. Run by hand, a finding aborts, as libFuzzer
// expects.
class Arena {
 public:
  // Made at first use, and never destroyed.
  static Arena& instance();

  const Profile& profile() const { return subject_.profile; }
  // Where a campaign wants the legal seeds written, if it does.
  static std::optional<std::filesystem::path> seed_folder();

  // Whether those seeds are to be legal play alone.
  static bool fresh() { return std::getenv("FOULPLAY_FRESH") != nullptr; }
  // Whether inputs are to be played as they are, however long, and findings left unshrunk.
  static bool replaying() { return std::getenv("FOULPLAY_REPLAY") != nullptr; }

  // On a fresh match.
  void play(const Scenario& scenario);
  // Whether one of those has moved this counter.
  bool has_seen(std::size_t counter) const { return sightings_.has(counter); }

  // For whoever plays a match in another way.
  std::unique_ptr<Core> make_core() const { return make_core_(); }
  const MatchOptions& options() const { return options_; }
  void count(const Order& order);
  void count_an_input();
  bool wants(const Finding& finding) const;
  void take(const Scenario& scenario, const PlayResult& result);

  // The first message of the scenario's that is not a chore, as it would be sent.
  std::string first_message(const Scenario& scenario) const;

 private:
  Arena();
  void record(const Scenario& scenario, Finding finding, const PlayResult& result);
  void save_journal();

  Subject subject_;
  CoreFactory make_core_ = sanitized(subject_.make_core);
  MatchOptions options_{.mode = Mode::in_process,
                        .transcript_lines = replaying() ? MatchOptions().transcript_lines : 0};
  InProcessRunner runner_{make_core_, options_};
  Sightings sightings_;
  std::optional<std::filesystem::path> folder_;
  Journal journal_;
  std::set<std::string> signatures_;
  std::chrono::steady_clock::time_point saved_at_;
};

}  // namespace foulplay
