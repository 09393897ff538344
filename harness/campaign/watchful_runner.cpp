#include "harness/campaign/watchful_runner.hpp"

#include <algorithm>
#include <numeric>

namespace foulplay {
namespace {

constexpr int max_restarts = 24;

bool was_cut_short(const PlayResult& result) { return !result.broke_off.empty() || result.deserted; }

// Whether the step's first edit is in a slot of its first call, or in something that holds one.
bool is_in_a_slot(const Profile& profile, const Step& step) {
  const std::string at = step.edits.front().at + '/';
  return std::ranges::any_of(profile.commands[profile.command_index(step.calls.front().command)].slots,
                             [&](const Slot& slot) {
                               const std::string place = profile.first_command_pointer() + slot.pointer + '/';
                               return at.starts_with(place) || place.starts_with(at);
                             });
}

Scenario up_to(Scenario scenario, std::size_t step) {
  std::size_t end = std::min(step + 1, scenario.steps.size());
  while (end < scenario.steps.size() && scenario.steps[end - 1].action != Action::check) ++end;
  scenario.steps.resize(end);
  return scenario;
}

// Only the round in which that step was played.
Scenario round_around(const Scenario& scenario, std::size_t step) {
  Scenario round = up_to(scenario, step);
  const auto start = std::find_if(round.steps.rend() - static_cast<std::ptrdiff_t>(std::min(step, round.steps.size())),
                                  round.steps.rend(), [](const Step& each) { return each.action == Action::check; });
  round.steps.erase(round.steps.begin(), start.base());
  return round;
}

}  // namespace

std::vector<PlayResult> WatchfulRunner::play_inner(const Profile& profile, std::span<const Scenario> scenarios,
                                                   const Progress& progress) {
  std::vector<PlayResult> results = inner_.play(profile, scenarios, progress);
  for (const PlayResult& result : results)
    secrets_.insert(secrets_.end(), result.secrets.begin(), result.secrets.end());
  return results;
}

std::string WatchfulRunner::trouble_joining(const Profile& profile) {
  return play_inner(profile, std::array{Scenario{}}, {}).front().broke_off;
}

// The corruption that killed the server would do so again in every other command, and hide whatever else there is.
// So would a value that has killed it from two places, and any value in a place where one has: in that command, or in
// all if the place is no slot, and so is read by code that they share.
Scenario WatchfulRunner::defused(const Profile& profile, Scenario scenario) const {
  for (Step& step : scenario.steps) {
    const auto alike = [&](const Step& killer) { return killer.edits == step.edits && killer.framing == step.framing; };
    const auto same_value = [&](const Step& killer) {
      return killer.edits.size() == 1 && step.edits.size() == 1 &&
             killer.edits.front().value == step.edits.front().value;
    };
    const auto same_place = [&](const Step& killer) {
      if (killer.edits.size() != 1 || step.edits.size() != 1 || killer.calls.empty() || step.calls.empty() ||
          killer.edits.front().at.empty() || killer.edits.front().at != step.edits.front().at)
        return false;
      return killer.calls.front().command == step.calls.front().command ||
             (!is_in_a_slot(profile, killer) && !is_in_a_slot(profile, step));
    };
    if (std::ranges::any_of(killers_, alike) || std::ranges::any_of(killers_, same_place) ||
        std::ranges::count_if(killers_, same_value) > 1)
      step = {.action = Action::wait};
  }
  return scenario;
}

bool WatchfulRunner::died(const Profile& profile, std::span<const PlayResult> results) {
  return std::ranges::any_of(results, [](const PlayResult& result) { return result.lost_server || result.deserted; }) &&
         play_inner(profile, std::array{Scenario{}}, {}).front().lost_server;
}

std::vector<PlayResult> WatchfulRunner::play(const Profile& profile, std::span<const Scenario> scenarios,
                                             const Progress& progress) {
  std::vector<PlayResult> results(scenarios.size());
  std::vector<std::size_t> waiting(scenarios.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  while (!waiting.empty() && !given_up_) {
    std::vector<Scenario> batch;
    batch.reserve(waiting.size());
    for (const std::size_t index : waiting) batch.push_back(defused(profile, scenarios[index]));
    std::vector<PlayResult> played = play_inner(profile, batch, progress);
    const bool death = died(profile, played);
    const auto killer = death ? investigate(profile, batch, played) : std::nullopt;
    std::vector<std::size_t> again;
    for (std::size_t index = 0; index < played.size(); ++index) {
      // What a match saw of a dying server says nothing about any other rule.
      const bool cut_short = death && was_cut_short(played[index]);
      if (played[index].played && !cut_short) {
        results[waiting[index]] = std::move(played[index]);
      } else if (index != killer) {
        again.push_back(waiting[index]);
      }
    }
    waiting = std::move(again);
  }
  return results;
}

std::optional<PlayResult::Exposure> WatchfulRunner::kills(const Profile& profile, std::span<const Scenario> scenarios) {
  const std::vector<PlayResult> results = play_inner(profile, scenarios, {});
  if (!died(profile, results)) return std::nullopt;
  last_words_ = inner_.server_output();
  inner_.restart();
  return results.front().exposure.value_or(PlayResult::Exposure{0, scenarios.front().steps.size(), ""});
}

// By halves, as a server that dies in its tick takes every match's case down with it.
const WatchfulRunner::Suspect& WatchfulRunner::narrow_down(const Profile& profile, std::span<const Scenario> scenarios,
                                                           std::span<const Suspect> suspects) {
  while (suspects.size() > 1) {
    const std::span<const Suspect> half = suspects.first(suspects.size() / 2);
    std::vector<Scenario> together;
    for (const Suspect& suspect : half) together.push_back(up_to(scenarios[suspect.index], suspect.exposure.step));
    suspects = kills(profile, together) ? half : suspects.subspan(half.size());
  }
  return suspects.front();
}

std::optional<std::size_t> WatchfulRunner::investigate(const Profile& profile, std::span<const Scenario> scenarios,
                                                       std::span<const PlayResult> results) {
  std::vector<Suspect> suspects;
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (was_cut_short(results[index]))
      suspects.push_back(
          {index, results[index].exposure.value_or(PlayResult::Exposure{0, scenarios[index].steps.size(), "", true})});
  }
  std::ranges::sort(suspects, {}, [](const Suspect& suspect) {
    return std::pair(suspect.exposure.survived, suspect.exposure.survived ? -suspect.exposure.at : suspect.exposure.at);
  });
  last_words_ = inner_.server_output();
  const bool restarted = inner_.restart();
  given_up_ = !restarted || ++restarts_ == max_restarts;
  if (restarted) {
    const Suspect& culprit = narrow_down(profile, scenarios, suspects);
    const Scenario whole = up_to(scenarios[culprit.index], culprit.exposure.step);
    if (const auto exposure = kills(profile, std::array{whole})) {
      const Scenario round = round_around(whole, exposure->step);
      record_death(kills(profile, std::array{round}) ? round : up_to(whole, exposure->step), *exposure,
                   "the server stopped serving, and did so again when this was played alone");
      return culprit.index;
    }
  }
  const Suspect& first = suspects.front();
  record_death(
      up_to(scenarios[first.index], first.exposure.step), first.exposure,
      "the server stopped serving; this was the first case that it did not get past (" +
          (results[first.index].broke_off.empty() ? "every connection ended" : results[first.index].broke_off) + ")");
  return first.index;
}

void WatchfulRunner::record_death(const Scenario& scenario, const PlayResult::Exposure& exposure, std::string seen) {
  Finding death{.rule = "server.alive",
                .detail = scenario.title,
                .sent = exposure.sent,
                .expected = "the server goes on serving",
                .seen = std::move(seen),
                .step = exposure.step,
                .server_output = last_words_,
                .scenario = scenario};
  const auto corrupt = [](const Step& step) { return !step.edits.empty() || step.framing != Framing::text; };
  const auto killer = std::find_if(scenario.steps.rbegin(), scenario.steps.rend(),
                                   [](const Step& step) { return step.action != Action::check; });
  if (killer != scenario.steps.rend() && corrupt(*killer)) {
    killers_.push_back(*killer);
    if (killer->edits.size() == 1) death.detail += " by " + text_of(killer->edits.front().value);
  }
  if (std::ranges::count(deaths_, death.detail, &Finding::detail) == 0) deaths_.push_back(std::move(death));
}

}  // namespace foulplay
