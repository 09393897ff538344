#include "harness/campaign/live_corpus.hpp"

namespace foulplay {
namespace {

// A batch lasts as long as its longest scenario, in real time.
constexpr WorkLimit live_limit{.steps = 30, .messages = 1500, .ms = 2500};
constexpr std::size_t max_corpus = 10'000;

}  // namespace

LiveCorpus::LiveCorpus(const Profile& profile, std::int64_t seed, std::vector<Scenario> corpus)
    : dice_(seed), mutator_(profile, live_limit), corpus_(std::move(corpus)) {
  std::erase_if(corpus_, [](const Scenario& scenario) { return !live_limit.admits(scenario); });
  if (corpus_.empty()) corpus_.emplace_back();
}

std::vector<Scenario> LiveCorpus::next_batch(std::size_t size) {
  constexpr std::size_t per_mix = 16;
  std::vector<Scenario> batch;
  while (batch.size() < size) {
    if (batch.size() % per_mix == 0) mutator_.reshuffle(dice_);
    const Scenario& parent = dice_.pick(corpus_);
    Scenario child = dice_.one_in(3) ? mutator_.cross(parent, dice_.pick(corpus_), dice_) : parent;
    // Joining costs more than many steps do.
    for (int turns = 1 + dice_.below(4); turns > 0; --turns) mutator_.mutate(child, dice_);
    child.title = "a fuzzed match";
    batch.push_back(std::move(child));
  }
  return batch;
}

bool LiveCorpus::learn(const Scenario& scenario, const PlayResult& result) {
  if (corpus_.size() == max_corpus || !result.broke_off.empty() || std::ranges::any_of(scenario.steps, takes_its_time))
    return false;
  const std::size_t known = features_.size();
  features_.insert(result.features.begin(), result.features.end());
  if (features_.size() == known) return false;
  corpus_.push_back(scenario);
  return true;
}

}  // namespace foulplay
