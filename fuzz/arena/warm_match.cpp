#include "fuzz/arena/warm_match.hpp"

#include <sanitizer/allocator_interface.h>

#include "harness/generate/script.hpp"

namespace foulplay {

void WarmMatch::expect(std::string_view text) {
  mutant_ = text;
  stage_ = Stage::made;
}

void WarmMatch::begin(const Scenario& input) {
  Scenario start = input;
  start.steps.clear();
  match_.emplace(arena_.profile(), std::move(start), arena_.make_core(), arena_.options(), [this](const Order& order) {
    arena_.count(order);
    was_obeyed_ |= !order.message->chore && obeyed(order);
  });
}

void WarmMatch::play_on(std::span<const Step> steps) {
  const LastWords last_words(match_->scenario());
  starts_.push_back(match_->scenario().steps.size());
  match_->play_on(steps);
  if (++inputs_in_round_ < limits_.inputs_to_a_round && !was_obeyed_) return;
  if (steps.empty() || steps.back().action != Action::check) match_->play_on(std::array{check()});
  inputs_in_round_ = 0;
  was_obeyed_ = false;
}

WarmMatch::Ended WarmMatch::end() {
  Ended ended{match_->scenario()};
  const LastWords last_words(ended.scenario);
  ended.result = match_->finish();
  match_.reset();
  starts_.clear();
  inputs_in_round_ = 0;
  return ended;
}

// A mutant may also have used up the seat's numbers.
bool WarmMatch::is_spent() {
  return match_->is_over() || !match_->so_far().findings.empty() || match_->scenario().steps.size() >= limits_.steps ||
         match_->now() >= limits_.time || static_cast<double>(next_seq()) > arena_.profile().seq.high / 2;
}

Scenario WarmMatch::last_inputs(std::size_t count) const {
  Scenario scenario = match_->scenario();
  const std::size_t first = starts_[starts_.size() - std::min(count, starts_.size())];
  scenario.steps.erase(scenario.steps.begin(), scenario.steps.begin() + static_cast<std::ptrdiff_t>(first));
  return scenario;
}

bool WarmMatch::play(const Scenario& here, const std::function<Scenario()>& alone) {
  // libFuzzer takes what the match has kept for a leak, and runs the input again to make sure.
  if (std::exchange(stage_, Stage::played) == Stage::played) return false;
  if (match_ && !begin_alike(match_->scenario(), here)) {
    const Ended ended = end();
    arena_.take(ended.scenario, ended.result);
  }
  if (!match_) begin(here);
  clear_counters();
  play_on(here.steps);
  arena_.count_an_input();
  count_features(std::exchange(match_->so_far().features, {}));
  const std::vector<std::size_t> news = sightings_.add();
  std::vector<Scenario> ways;
  if (!news.empty()) ways = {last_inputs(SIZE_MAX), last_inputs(4), last_inputs(2)};
  const std::optional<Ended> ended = is_spent() ? std::optional(end()) : std::nullopt;
  const auto is_wanted = [&](const Finding& finding) { return arena_.wants(finding); };
  const bool is_new = !news.empty() || (ended && std::ranges::any_of(ended->result.findings, is_wanted));
  if (is_new) {
    clear_counters();
    const std::size_t allocated = __sanitizer_get_current_allocated_bytes();
    arena_.play(alone());
    if (__sanitizer_get_current_allocated_bytes() > allocated) stage_ = Stage::may_leak;
  }
  if (!std::ranges::all_of(news, [&](std::size_t counter) { return arena_.has_seen(counter); }))
    ways_there = std::move(ways);
  // Last, so that what the mutant finds alone is saved with that alone.
  if (ended) arena_.take(ended->scenario, ended->result);
  return is_new;
}

}  // namespace foulplay
