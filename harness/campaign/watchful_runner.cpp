#include "harness/campaign/watchful_runner.hpp"

#include <algorithm>
#include <numeric>

#include "harness/generate/controls.hpp"
#include "harness/transport/live_time.hpp"

namespace foulplay {
namespace {

constexpr int most_deaths = 100;
constexpr int most_untraced_deaths = 5;
constexpr int most_tries_at_joining = 6;

bool may_have_seen_a_death(const PlayResult& result) { return result.lost_server || result.deserted; }
bool ended_early(const PlayResult& result) { return !result.broke_off.empty() || result.deserted; }

}  // namespace

std::vector<PlayResult> WatchfulRunner::play_inner(const Profile& profile, std::span<const Scenario> scenarios,
                                                   const Batch& batch) {
  std::vector<PlayResult> results = inner_.play(profile, scenarios, batch);
  for (const PlayResult& result : results)
    secrets_.insert(secrets_.end(), result.secrets.begin(), result.secrets.end());
  return results;
}

PlayResult WatchfulRunner::try_joining(const Profile& profile, const Batch& batch) {
  return play_inner(profile, std::array{Scenario{}}, batch).front();
}

void WatchfulRunner::linger(const Profile& profile) {
  // A server that is slow to let us in has shown meanwhile that it lives.
  if (mode() == Mode::live)
    play(profile, std::array{lingering({.title = "a quiet match"}, usual_lateness, 1)},
         {.deadline = live_time() + most_lateness});
}

void WatchfulRunner::remember(std::span<const Scenario> scenarios, std::span<const PlayResult> results) {
  if (mode() != Mode::live) return;
  Time latest = 0;
  for (const PlayResult& result : results)
    latest = std::max(latest, may_have_seen_a_death(result) ? 0 : result.ended_at);
  const auto is_stale = [&](const Course& course) { return course.ended_at + 2 * most_lateness < latest; };
  std::erase_if(recent_, [&](const DeathInquiry::Suspect& suspect) { return is_stale(suspect.course); });
  for (DeathInquiry::Suspect& suspect : recent_) suspect.index.reset();
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (results[index].played && !is_stale(results[index]))
      recent_.push_back({scenarios[index], static_cast<const Course&>(results[index]), index});
  }
}

std::vector<PlayResult> WatchfulRunner::play(const Profile& profile, std::span<const Scenario> scenarios,
                                             const Batch& batch) {
  std::vector<PlayResult> results(scenarios.size());
  std::vector<int> tries(scenarios.size());
  std::vector<std::size_t> waiting(scenarios.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  while (!waiting.empty() && !given_up_) {
    std::vector<Scenario> safe;
    safe.reserve(waiting.size());
    for (const std::size_t index : waiting) safe.push_back(killers_.defused(profile, scenarios[index]));
    std::vector<PlayResult> played = play_inner(profile, safe, batch);
    remember(safe, played);
    const bool death = std::ranges::any_of(played, may_have_seen_a_death) && try_joining(profile).lost_server;
    const auto culprit = death && !recent_.empty() ? investigate(profile, safe, played) : std::nullopt;
    std::vector<std::size_t> again;
    for (std::size_t index = 0; index < played.size(); ++index) {
      PlayResult& result = played[index];
      // What a match saw of a dying server says nothing about any other rule.
      const bool spoilt =
          death ? ended_early(result)
                : result.lost_server && result.seated_at == never && ++tries[waiting[index]] < most_tries_at_joining;
      if (result.cut_short || (result.played && !spoilt)) {
        results[waiting[index]] = std::move(result);
      } else if (index != culprit) {
        again.push_back(waiting[index]);
      }
    }
    given_up_ |= death && mode() != Mode::live;
    waiting = std::move(again);
  }
  return results;
}

std::optional<std::size_t> WatchfulRunner::investigate(const Profile& profile, std::span<const Scenario> scenarios,
                                                       std::span<const PlayResult> results) {
  Time died_at = never;
  for (const PlayResult& result : results) {
    if (may_have_seen_a_death(result)) died_at = std::min(died_at, result.ended_at);
  }
  // A match that was waiting meanwhile notices late.
  Time last_case_at = 0;
  for (const DeathInquiry::Suspect& suspect : recent_)
    last_case_at = std::max(last_case_at, suspect.course.exposure ? suspect.course.exposure->at : 0);

  DeathInquiry inquiry(inner_, [&](std::span<const Scenario> some) { return play_inner(profile, some, {}); });
  DeathInquiry::Verdict verdict = inquiry.trace(std::exchange(recent_, {}), std::min(died_at, last_case_at),
                                                deaths_seen_ == 0 && mode() == Mode::live);
  given_up_ = !inquiry.server_is_back() || verdict.needs_no_step || ++deaths_seen_ == most_deaths ||
              (!verdict.death.reproducible && ++deaths_untraced_ == most_untraced_deaths);
  if (verdict.killer) killers_.add(verdict.death, *verdict.killer, verdict.kills_alone);
  if (std::ranges::count(deaths_, verdict.death.detail, &Finding::detail) == 0)
    deaths_.push_back(std::move(verdict.death));
  const bool defused =
      verdict.index && killers_.defused(profile, scenarios[*verdict.index]) != scenarios[*verdict.index];
  return defused ? std::nullopt : verdict.index;
}

}  // namespace foulplay
