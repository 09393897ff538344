#pragma once

#include <chrono>
#include <filesystem>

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

  // Returns the play's features.
  std::set<std::uint32_t> play(const Scenario& scenario);
  // The first message of the scenario's that is not a chore, as it would be sent.
  std::string first_message(const Scenario& scenario) const;

 private:
  Arena();
  void record(const Scenario& scenario, Finding finding, const PlayResult& result);
  void save_journal();

  Subject subject_;
  InProcessRunner runner_;
  std::optional<std::filesystem::path> folder_;
  Journal journal_;
  std::set<std::string> signatures_;

  std::chrono::steady_clock::time_point saved_at_;
};

}  // namespace foulplay
