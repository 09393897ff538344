#pragma once

#include "harness/generate/scenario_mutator.hpp"
#include "harness/model/result.hpp"

namespace foulplay {

// Guides a live fuzzer: it keeps the mutants that drew a new kind of answer or change from the server, and breeds the
// next batch from them. Joining costs more than many steps do, so several mutants follow each other in one match.
class LiveCorpus {
 public:
  static constexpr std::string_view title = "a fuzzed match";

  LiveCorpus(const Profile& profile, std::int64_t seed, std::vector<Scenario> corpus);

  // The probes, each in a match of its own, and then so many matches of mutants.
  std::vector<Scenario> next_batch(std::vector<Scenario> probes, std::size_t matches);
  // From the last batch, or the start of it. Returns what it has kept.
  std::vector<Scenario> learn(std::span<const Scenario> played, std::span<const PlayResult> results);
  // Fits the length of the next matches to how fast the last batch's were played.
  void pace(std::span<const PlayResult> results);

  std::size_t corpus_size() const { return corpus_.size(); }
  // The probes and mutants that were played, but for those that the end of the run cut short.
  std::int64_t executions() const { return executions_; }

 private:
  Scenario breed(const Scenario& parent);
  void add_mutants(Scenario& match, std::vector<std::size_t>& ends);

  Dice dice_;
  ScenarioMutator mutator_;
  std::vector<Scenario> corpus_;
  std::set<std::uint32_t> features_;
  std::vector<std::vector<std::size_t>> ends_;  // For each match of the last batch, where each of its parts ends.
  std::size_t steps_to_a_match_ = 40;
  std::int64_t executions_ = 0;
};

}  // namespace foulplay
