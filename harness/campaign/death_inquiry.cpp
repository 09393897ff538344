#include "harness/campaign/death_inquiry.hpp"

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "harness/campaign/crash_site.hpp"
#include "harness/generate/controls.hpp"
#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

constexpr int lingering_rounds = 2;

std::vector<std::size_t> active_steps(const Scenario& scenario) {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
    if (is_active(scenario.steps[index])) indices.push_back(index);
  }
  return indices;
}

Scenario first_steps(Scenario scenario, std::size_t count) {
  scenario.steps.resize(count);
  return scenario;
}

// The earliest case that was never answered is the likeliest; then the latest that was.
auto likelihood(const DeathInquiry::Suspect& suspect) {
  const Course::Exposure last = suspect.course.exposure.value_or(Course::Exposure{.survived = true});
  return std::pair(last.survived, last.survived ? -last.at : last.at);
}

}  // namespace

void DeathInquiry::revive() {
  output_ = runner_.server_output();
  back_ = runner_.restart() && !is_dead();
}

bool DeathInquiry::kills(std::span<const Scenario> scenarios) {
  if (!back_) return false;
  std::vector<Scenario> watched;
  for (const Scenario& scenario : scenarios) watched.push_back(lingering(scenario, lateness_, lingering_rounds));
  const std::vector<PlayResult> results = play_(watched);
  if (!is_dead()) {
    was_cut_short_ |= std::ranges::any_of(results, &PlayResult::cut_short);
    return false;
  }
  exposure_ = results.front().exposure;
  revive();
  return true;
}

// By halves. Null unless one of them kills the server when it is played alone.
const DeathInquiry::Suspect* DeathInquiry::single_out(std::span<const Suspect> suspects) {
  const auto any_kills = [this](std::span<const Suspect> some) {
    std::vector<Scenario> together;
    for (const Suspect& suspect : some) together.push_back(suspect.scenario);
    return kills(together);
  };
  if (suspects.empty()) return nullptr;
  bool shown = false;
  while (suspects.size() > 1) {
    const std::span<const Suspect> half = suspects.first(suspects.size() / 2);
    suspects = (shown = any_kills(half)) ? half : suspects.subspan(half.size());
  }
  return shown || any_kills(suspects) ? suspects.data() : nullptr;
}

// To the step that does it, and as little as it needs before that.
Scenario DeathInquiry::cut_down(Scenario scenario) {
  const auto settles_for = [&](const Scenario& shorter) {
    const bool enough = active_steps(shorter).size() < active_steps(scenario).size() && kills(shorter);
    if (enough) scenario = shorter;
    return enough;
  };
  if (const auto active = active_steps(scenario); !active.empty()) settles_for(round_around(scenario, active.back()));
  std::vector<std::size_t> active = active_steps(scenario);
  for (std::size_t harmless = 0; harmless + 1 < active.size();) {
    const std::size_t count = (harmless + active.size()) / 2;
    settles_for(first_steps(scenario, active[count - 1] + 1)) ? active.resize(count)
                                                              : static_cast<void>(harmless = count);
  }
  if (active.empty()) return first_steps(scenario, 0);
  scenario.steps.resize(active.back() + 1);
  Scenario alone = scenario;
  alone.steps = {scenario.steps.back()};
  if (!settles_for(alone)) settles_for(round_around(scenario, active.back()));
  return scenario;
}

DeathInquiry::Verdict DeathInquiry::verdict_on(const Suspect& suspect, Scenario scenario, std::string seen) const {
  const std::vector<std::size_t> active = active_steps(scenario);
  Verdict verdict{{.rule = "server.alive",
                   .detail = scenario.title,
                   .sent = exposure_ ? exposure_->sent : "",
                   .expected = "the server goes on serving",
                   .seen = std::move(seen),
                   .server_output = output_,
                   .site = crash_site(output_)},
                  suspect.index};
  if (!active.empty()) {
    const Step& last = verdict.killer.emplace(scenario.steps[active.back()]);
    verdict.kills_alone = active.size() == 1;
    verdict.death.step = active.back();
    const bool is_known = exposure_ && (exposure_->step == active.back() || last.action == Action::repeat);
    if (!is_known) verdict.death.sent = "(" + std::string(action_names.at(index_of(last.action))) + ")";
    // One match has many of these, whose title says little.
    if (is_played_aside(last.action)) {
      verdict.death.detail = last.action == Action::packet && !last.packets.empty() ? last.packets.front() : last.name;
      if (!last.edits.empty()) verdict.death.detail += ' ' + last.edits.front().at;
      if (!is_known) verdict.death.sent += ' ' + verdict.death.detail;
    }
    if (const json::value* value =
            last.edits.size() == 1 && !last.edits.front().on_bytes() ? &last.edits.front().value : nullptr)
      verdict.death.detail += " by " + (value->is_string() ? text_of(*value) : json::serialize(*value));
  }
  verdict.death.scenario = lingering(std::move(scenario), lateness_, lingering_rounds);
  return verdict;
}

DeathInquiry::Verdict DeathInquiry::proven(const Suspect& culprit) {
  constexpr int most_greetings = 3;
  Scenario scenario = cut_down(culprit.scenario);
  // It may be the intruder's command that does it, whatever its credential.
  const auto intrudes = [&] {
    return !scenario.steps.empty() && scenario.steps.back().action == Action::intrude &&
           !scenario.steps.back().calls.empty();
  };
  for (int done = 0; done <= most_greetings && intrudes(); ++done) {
    Scenario unforged = scenario;
    Step& last = unforged.steps.back() = {.action = Action::barge, .calls = scenario.steps.back().calls, .times = done};
    unforged.title = last.calls.front().command + ": " + std::string(too_soon);
    if (kills(unforged)) scenario = std::move(unforged);
  }
  const std::size_t steps = active_steps(scenario).size();
  const std::string title = scenario.title;
  Verdict verdict = verdict_on(culprit, std::move(scenario),
                               "the server stopped serving, and did so again when this was played alone");
  // A try that was never played clears no step.
  if (steps > 1 && (was_cut_short_ || !back_)) {
    verdict.death.detail = title;
    verdict.death.sent = "(one of " + std::to_string(steps) + " steps)";
    verdict.death.seen =
        "the server stopped serving, and did so again in this scenario; the run ended before that was narrowed to a "
        "step";
    verdict.killer.reset();
  }
  return verdict;
}

DeathInquiry::Verdict DeathInquiry::trace(std::vector<Suspect> suspects, Time died_at, bool is_first) {
  for (Suspect& suspect : suspects) {
    const auto& last = suspect.course.exposure;
    suspect.scenario =
        up_to(std::move(suspect.scenario), last && !last->survived ? last->step : suspect.course.reached);
  }
  std::ranges::sort(suspects, {}, likelihood);
  const Suspect first = suspects.front();
  exposure_ = first.course.exposure;
  revive();
  Verdict guess =
      verdict_on(first, first.scenario,
                 back_ ? "the server stopped serving, but no one match made it do so again"
                       : "the server stopped serving, and did not come back for a second try; with --spawn, "
                         "a death is traced to its input");
  guess.death.reproducible = false;
  guess.killer.reset();

  if (const Scenario visit{.title = "seats join, and then drop their connections"}; is_first && kills(visit)) {
    Verdict verdict = verdict_on(first, visit, "the server stopped serving, and did so again with nothing else played");
    verdict.death.sent = '(' + visit.title + ')';
    verdict.needs_no_step = true;
    return verdict;
  }
  // What is played aside has a connection of its own, and seldom needs the steps before it.
  if (const auto active = active_steps(first.scenario);
      active.size() > 1 && is_played_aside(first.scenario.steps[active.back()].action)) {
    Suspect alone = first;
    alone.scenario.steps = {first.scenario.steps[active.back()]};
    if (kills(alone.scenario)) return proven(alone);
  }
  if (kills(first.scenario)) return proven(first);
  for (const Time lateness : {usual_lateness, most_lateness}) {
    lateness_ = lateness;
    std::vector<Suspect> recent;
    std::ranges::copy_if(suspects, std::back_inserter(recent),
                         [&](const Suspect& suspect) { return suspect.course.ended_at + lateness >= died_at; });
    if (const Suspect* culprit = single_out(recent)) return proven(*culprit);
  }
  return guess;
}

}  // namespace foulplay
