#include "harness/campaign/live_corpus.hpp"

namespace foulplay {
namespace {

// A batch lasts as long as its longest match, in real time.
constexpr WorkLimit live_limit{.steps = 30, .messages = 1500, .ms = 2500};
// A flood or a long wait costs as much as dozens of these.
constexpr WorkLimit brief_limit{.steps = 10, .messages = 16, .ms = 600};
constexpr Time match_time = from_ms(3000);
constexpr int brief_matches_to_a_whole = 4;
constexpr std::size_t max_corpus = 10'000;

}  // namespace

LiveCorpus::LiveCorpus(const Profile& profile, std::int64_t seed, std::vector<Scenario> corpus)
    : dice_(seed), mutator_(profile, live_limit), corpus_(std::move(corpus)) {
  std::erase_if(corpus_, [](const Scenario& scenario) { return !live_limit.admits(scenario); });
  if (corpus_.empty()) corpus_.emplace_back();
}

Scenario LiveCorpus::breed(const Scenario& parent) {
  return dice_.one_in(3) ? mutator_.cross(parent, dice_.pick(corpus_), dice_) : parent;
}

void LiveCorpus::add_mutants(Scenario& match, std::vector<std::size_t>& ends) {
  constexpr int most_tries = 64;
  for (int attempt = 0; attempt < most_tries; ++attempt) {
    Scenario child = breed(dice_.pick(corpus_));
    mutator_.mutate(child, dice_, brief_limit);
    if (child.steps.empty() || (!ends.empty() && !begin_alike(match, child))) continue;
    if (child.steps.back().action != Action::check) child.steps.push_back(check());
    child.steps = match.steps + child.steps;
    if (!ends.empty() && child.steps.size() > steps_to_a_match_) return;
    match = std::move(child);
    ends.push_back(match.steps.size());
  }
}

std::vector<Scenario> LiveCorpus::next_batch(std::vector<Scenario> probes, std::size_t matches) {
  constexpr std::size_t per_mix = 8;
  std::vector<Scenario> batch = std::move(probes);
  ends_.clear();
  for (const Scenario& probe : batch) ends_.push_back({probe.steps.size()});
  for (std::size_t made = 0; made < matches; ++made) {
    if (made % per_mix == 0) mutator_.reshuffle(dice_);
    Scenario& match = batch.emplace_back();
    std::vector<std::size_t>& ends = ends_.emplace_back();
    // The whole ones come first, as they take longest.
    if (made * brief_matches_to_a_whole < matches) {
      match = breed(dice_.pick(corpus_));
      for (int turns = 1 + dice_.below(4); turns > 0; --turns) mutator_.mutate(match, dice_);
      ends.push_back(match.steps.size());
    } else {
      add_mutants(match, ends);
    }
    match.title = title;
  }
  return batch;
}

void LiveCorpus::pace(std::span<const PlayResult> results) {
  constexpr Time fewest = 10;
  constexpr Time most = 120;
  Time spent = 0;
  Time steps = 0;
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (ends_[index].size() < 2 || results[index].seated_at == never) continue;
    spent += results[index].ended_at - results[index].seated_at;
    steps += static_cast<Time>(results[index].reached);
  }
  if (spent > 0) steps_to_a_match_ = static_cast<std::size_t>(std::clamp(match_time * steps / spent, fewest, most));
}

std::vector<Scenario> LiveCorpus::learn(std::span<const Scenario> played, std::span<const PlayResult> results) {
  std::vector<Scenario> kept;
  for (std::size_t index = 0; index < played.size(); ++index) {
    const PlayResult& result = results[index];
    if (result.seated_at == never) continue;
    const bool is_whole = result.broke_off.empty() && !result.seat_lost_at;
    for (std::size_t first = 0; const std::size_t end : ends_[index]) {
      const bool has_ended = is_whole || end <= result.reached;
      if (!has_ended && result.cut_short) break;
      ++executions_;
      bool is_new = false;
      for (const auto& [feature, step] : result.features)
        is_new |=
            step >= first && step < end && (has_ended || result.broke_off.empty()) && features_.insert(feature).second;
      Scenario part = played[index];
      part.steps.assign(played[index].steps.begin() + static_cast<std::ptrdiff_t>(std::exchange(first, end)),
                        played[index].steps.begin() + static_cast<std::ptrdiff_t>(end));
      if (is_new && corpus_.size() < max_corpus && std::ranges::none_of(part.steps, takes_its_time))
        kept.push_back(corpus_.emplace_back(std::move(part)));
      if (!has_ended) break;
    }
  }
  return kept;
}

}  // namespace foulplay
