#pragma once

#include "harness/generate/scenario_mutator.hpp"
#include "harness/model/result.hpp"

namespace foulplay {

// Guides a live fuzzer, which sees no coverage: it keeps the scenarios that drew a new kind of answer or change from
// the server, and breeds the next batch from them.
class LiveCorpus {
 public:
  LiveCorpus(const Profile& profile, std::int64_t seed, std::vector<Scenario> corpus);

  std::vector<Scenario> next_batch(std::size_t size);
  // Returns whether the scenario was kept.
  bool learn(const Scenario& scenario, const PlayResult& result);

  std::size_t corpus_size() const { return corpus_.size(); }

 private:
  Dice dice_;
  ScenarioMutator mutator_;
  std::vector<Scenario> corpus_;
  std::set<std::uint32_t> features_;
};

}  // namespace foulplay
