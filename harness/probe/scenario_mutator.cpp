// The mutations of a scenario's course: which steps it has, and in what order.
#include "harness/probe/scenario_mutator.hpp"

#include <cmath>

namespace foulplay {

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
    seeds.push_back(
        {.steps = set_up(command) + Steps{send({command.name}), check(), send({command.name}, 1), check()}});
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

const Command& ScenarioMutator::some_command(Dice& dice) const {
  return commands_.empty() ? dice.pick(profile_.commands) : profile_.commands[dice.pick(commands_)];
}

void ScenarioMutator::mutate(Scenario& scenario, Dice& dice) const {
  constexpr int tries = 8;
  for (int attempt = 0; attempt < tries; ++attempt) {
    Scenario changed{.players = scenario.players, .seed = scenario.seed, .steps = scenario.steps};
    // Starting afresh keeps scenarios short, and the world still enough to judge.
    if (dice.one_in(6)) changed.steps.clear();
    for (int turns = 1 + dice.below(3); turns > 0; --turns) mutate_once(changed.steps, dice);
    if (!limit_.admits(changed)) continue;
    scenario = std::move(changed);
    return;
  }
}

Scenario ScenarioMutator::cross(const Scenario& first, const Scenario& second, Dice& dice) const {
  Scenario child = first;
  child.steps.resize(dice.below(first.steps.size() + 1));
  child.steps.insert(child.steps.end(), second.steps.begin() + dice.below(second.steps.size()), second.steps.end());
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
                 repeat(length, 1 + dice.below(dice.one_in(2) ? 4 : 60), dice.pick(periods_ms)));
    return;
  }
  // The piece is deleted, moved, copied, or copied for the other seat.
  if (choice <= 13) steps.erase(steps.begin() + first, steps.begin() + first + length);
  for (Step& step : piece) step.seat = choice == 15 ? rival_of(step.seat) : step.seat;
  if (choice > 12) steps.insert(anywhere(), piece.begin(), piece.end());
}

Steps ScenarioMutator::fresh_steps(Dice& dice) const {
  auto kind = dice.one_in(3) ? Kind::command : static_cast<Kind>(dice.below(left_out_.size()));
  if (left_out_[index_of(kind)]) kind = Kind::command;
  const int seat = profile_.spectator_captures && dice.one_in(16) ? spectator_seat : dice.below(2);
  Steps steps = steps_of(kind, seat, dice);
  // A check after each step lets the oracles be exact; without one, commands share a tick.
  if (!dice.one_in(4)) steps.push_back(check());
  return steps;
}

Step ScenarioMutator::burst(Step step, Dice& dice) const {
  const auto limit = step.calls.empty() ? std::nullopt : script_.limit_of(script_.command_of(step.calls.front()));
  const double depth = limit                                  ? limit->burst
                       : profile_.promises.ping_limit == none ? 20
                                                              : profile_.limits[profile_.promises.ping_limit].burst;
  const double threshold = profile_.promises.abuse ? static_cast<double>(profile_.promises.abuse->refusals) : depth;
  const std::array counts{depth,
                          depth,
                          threshold,
                          depth + threshold,
                          2 * depth + threshold,
                          depth + static_cast<double>(profile_.promises.ack_cap.value_or(4)),
                          3.0};
  return rushed(std::move(step), std::clamp(dice.pick(counts) + dice.below(3) - 1, 1.0, 1e4));
}

Steps ScenarioMutator::steps_of(Kind kind, int seat, Dice& dice) const {
  const Command& command = some_command(dice);
  Step step = send(some_call(command, dice), seat);
  const auto window_ms = static_cast<int>(profile_.promises.abuse ? profile_.promises.abuse->window / 1000 : 1000);
  switch (kind) {
    case Kind::corruption:
      corrupt(step, dice);
      return {step};
    case Kind::batch:
      for (int more = 1 + dice.below(4); more > 0; --more)
        step.calls.push_back(some_call(dice.one_in(2) ? command : some_command(dice), dice));
      return {step};
    case Kind::ping: {
      constexpr std::array pings{Action::ping, Action::ping_frame, Action::pong_frame};
      step = act(dice.pick(pings), seat);
      [[fallthrough]];
    }
    case Kind::burst:
      if (dice.one_in(3))
        return {burst(step, dice), act(Action::settle, seat),
                repeat(2, 1 + dice.below(12), window_ms / (1 + dice.below(3)))};
      return {burst(step, dice)};
    case Kind::wait: {
      const std::array waits{
          50, 100, 500, window_ms, command.takes_ms, dice.below(3000), dice.below(profile_.promises.idle / 1000)};
      return {wait(dice.pick(waits))};
    }
    case Kind::reconnect:
      return {act(Action::reconnect, seat)};
    case Kind::resend:
      return {act(Action::resend, seat)};
    case Kind::spend:
      if (command.costs.empty()) return {step};
      return {{.action = Action::spend,
               .seat = seat,
               .calls = step.calls,
               .name = profile_.state.balances[dice.pick(command.costs).balance].name,
               .spare = dice.below(3) - 1},
              step};
    case Kind::guest:
      if (profile_.secrets.empty() || dice.one_in(3)) return {check(), act(Action::take_over, seat % 2), check()};
      return {check(),
              {.action = Action::intrude,
               .calls = {{command.name}},
               .name = *std::next(profile_.secrets.begin(), dice.below(profile_.secrets.size())),
               .forgery = static_cast<Forgery>(dice.below(forgery_names.size()))},
              check()};
    case Kind::deafness:
      return {act(Action::stop_reading, seat), step, repeat(1, dice.below(40), 250 + dice.below(750))};
    default:
      return (dice.one_in(2) ? set_up(command) : Steps()) + Steps{step};
  }
}

}  // namespace foulplay
