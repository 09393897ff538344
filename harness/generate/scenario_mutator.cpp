// The mutations of a scenario's course: which steps it has, and in what order.
#include "harness/generate/scenario_mutator.hpp"

#include <cmath>

namespace foulplay {

namespace {

bool is_heavy(const Step& step) { return step.times > 3; }

}  // namespace

bool WorkLimit::admits(const Scenario& scenario) const {
  // About what a round trip, a reconnect or a checkpoint takes.
  constexpr std::int64_t wait_ms = 50;
  struct Work {
    std::int64_t messages = 0;
    std::int64_t ms = 0;
  };
  std::vector<Work> each;
  Work total;
  for (const Step& step : scenario.steps) {
    const bool instant = step.rush || step.action == Action::wait;
    Work work{step.times * std::max<std::int64_t>(std::ssize(step.calls), 1) + step.pad_to / 4096,
              step.ms + (instant ? 0 : wait_ms * step.times)};
    each.push_back(step.action == Action::repeat ? Work{} : work);
    if (step.action == Action::repeat) {
      Work turn{0, step.ms};
      for (const Work& part : std::span(each).last(std::min<std::size_t>(step.span + 1, each.size())))
        turn = {turn.messages + part.messages, turn.ms + part.ms};
      work = {std::min(turn.messages, messages + 1) * step.times, std::min(turn.ms, ms + 1) * step.times};
    }
    total = {total.messages + work.messages, total.ms + work.ms};
    if (total.messages > messages || total.ms > ms) return false;
  }
  return scenario.steps.size() <= steps;
}

std::vector<Scenario> legal_seeds(const Profile& profile) {
  std::vector<Scenario> seeds;
  seeds.reserve(profile.commands.size());
  for (const Command& command : profile.commands) {
    seeds.push_back(staged_for(
        profile, command, set_up(command) + Steps{send({command.name}), check(), send({command.name}, 1), check()}));
  }
  return seeds;
}

void ScenarioMutator::reshuffle(Dice& dice) {
  for (std::size_t kind = 1; kind < left_out_.size(); ++kind) left_out_[kind] = dice.one_in(3);
  commands_.clear();
  const int odds = 1 + dice.below(5);
  for (int index = 0; index < std::ssize(profile_.commands); ++index) {
    if (dice.one_in(odds)) commands_.push_back(index);
  }
}

void cut_to_fit(Scenario& scenario, const WorkLimit& limit, Dice& dice) {
  for (Steps& steps = scenario.steps; !limit.admits(scenario);) {
    const std::ptrdiff_t count = 1 + dice.below((steps.size() + 1) / 2);
    const auto first = dice.one_in(2) ? steps.begin() : steps.end() - count;
    steps.erase(first, first + count);
  }
}

void ScenarioMutator::mutate(Scenario& scenario, Dice& dice, const WorkLimit& limit) const {
  constexpr int tries = 8;
  cut_to_fit(scenario, limit, dice);
  for (int attempt = 0; attempt < tries; ++attempt) {
    Scenario changed{.players = scenario.players,
                     .seed = scenario.seed,
                     .steps = scenario.steps,
                     .phase = scenario.phase,
                     .before = scenario.before};
    if (!profile_.phases.empty() && dice.one_in(8))
      changed = staged_in(profile_, &dice.pick(profile_.phases), scenario.steps);
    // Starting afresh keeps scenarios short, and the world still enough to judge.
    if (dice.one_in(4)) changed.steps.clear();
    // Otherwise a flood, once in the corpus, would take up most of the time of all its descendants.
    if (!dice.one_in(8)) std::erase_if(changed.steps, is_heavy);
    for (int turns = 1 + dice.below(3); turns > 0; --turns) mutate_once(changed.steps, dice);
    if (!limit.admits(changed)) continue;
    scenario = std::move(changed);
    return;
  }
}

Scenario ScenarioMutator::cross(const Scenario& first, const Scenario& second, Dice& dice) const {
  Scenario child = first;
  child.steps.resize(dice.below(first.steps.size() + 1));
  child.steps.insert(child.steps.end(), second.steps.begin() + dice.below(second.steps.size()), second.steps.end());
  std::erase_if(child.steps, is_heavy);
  return limit_.admits(child) ? child : first;
}

void ScenarioMutator::mutate_once(Steps& steps, Dice& dice) const {
  const auto anywhere = [&] { return steps.begin() + dice.below(steps.size() + 1); };
  const int choice = steps.empty() ? 0 : dice.below(16);
  if (choice < 5) {
    const Steps fresh = fresh_steps(dice);
    steps.insert(dice.one_in(2) ? steps.end() : anywhere(), fresh.begin(), fresh.end());
    return;
  }
  const int first = dice.below(steps.size());
  const int length = 1 + dice.below(std::min<std::size_t>(steps.size() - first, 4));
  Steps piece(steps.begin() + first, steps.begin() + first + length);
  if (choice < 11) return tweak(steps[first], dice);
  if (choice == 11) {
    constexpr std::array periods_ms{0, 0, 50, 100, 250, 1000};
    steps.insert(steps.begin() + first + length,
                 repeat(length, 1 + dice.below(dice.one_in(4) ? 30 : 3), dice.pick(periods_ms)));
    return;
  }
  // The piece is deleted, moved, copied, or copied for the other seat.
  if (choice <= 13) steps.erase(steps.begin() + first, steps.begin() + first + length);
  for (Step& step : piece) step.seat = choice == 15 ? rival_of(step.seat) : step.seat;
  if (choice > 12) steps.insert(anywhere(), piece.begin(), piece.end());
}

}  // namespace foulplay
