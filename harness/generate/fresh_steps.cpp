// The new steps that a mutation inserts: one small play of each kind, with its commands and amounts drawn at random.

#include "harness/generate/confusions.hpp"
#include "harness/generate/scenario_mutator.hpp"

namespace foulplay {
namespace {

bool moves(const Command& command, int balance) {
  return std::ranges::count(command.costs, balance, &Amount::balance) +
             std::ranges::count(command.gains, balance, &Amount::balance) >
         0;
}

bool is_gift(const Command& command) {
  return std::ranges::any_of(command.costs, [](const Amount& cost) { return !cost.to.empty(); });
}

// Long enough for a unit to cross a map, or for a short job to end.
constexpr int long_wait_ms = 4000;

}  // namespace

const Command& ScenarioMutator::some_command(Dice& dice) const {
  return commands_.empty() ? dice.pick(profile_.commands) : profile_.commands[dice.pick(commands_)];
}

const Command& ScenarioMutator::command_that(const std::function<bool(const Command&)>& fits, Dice& dice) const {
  std::vector<const Command*> fitting;
  for (const Command& command : profile_.commands) {
    if (fits(command)) fitting.push_back(&command);
  }
  return fitting.empty() ? some_command(dice) : *dice.pick(fitting);
}

Steps ScenarioMutator::fresh_steps(Dice& dice) const {
  if (!cheats_.empty() && dice.one_in(4)) return dice.pick(cheats_);
  // By Kind. What takes hundreds of messages or seconds of play is rare.
  constexpr std::array<int, index_of(Kind::count)> weights{18, 8, 8, 4, 4, 6, 6, 6, 5, 2, 3, 2, 3, 10, 3, 1};
  std::size_t kind = 0;
  for (int left = dice.below(std::reduce(weights.begin(), weights.end())); (left -= weights.at(kind)) >= 0;) ++kind;
  const int seat = profile_.spectator_captures && dice.one_in(16) ? spectator_seat : dice.below(2);
  Steps steps = steps_of(left_out_[kind] ? Kind::command : static_cast<Kind>(kind), seat, dice);
  // What several commands together have done to the game may show only in what one of them does next.
  if (steps.size() > 1 && dice.one_in(3)) {
    const Steps play = steps;
    for (const Step& step : std::span(play).last(std::min<std::size_t>(play.size(), 4))) {
      if (step.action == Action::send && !step.rush) steps.insert(steps.end(), {check(), step});
    }
  }
  // A check after each step lets the oracles be exact; without one, commands share a tick.
  if (!dice.one_in(4)) steps.push_back(check());
  return steps;
}

Limit ScenarioMutator::limit_of(const Step& step) const {
  const int pings = profile_.promises.ping_limit;
  const auto limit = !step.calls.empty() ? script_.limit_of(script_.command_of(step.calls.front()))
                     : pings == none     ? std::nullopt
                                         : std::optional(profile_.limits[pings]);
  return limit.value_or(Limit{20, 20});
}

Step ScenarioMutator::burst(Step step, Dice& dice) const {
  const double depth = limit_of(step).burst;
  const double threshold = profile_.promises.abuse ? static_cast<double>(profile_.promises.abuse->refusals) : depth;
  const double cap = static_cast<double>(profile_.promises.ack_cap.value_or(4));
  const std::array counts{3.0, depth, depth, depth, depth + cap, depth + cap, depth + threshold};
  return rushed(std::move(step), std::clamp(dice.pick(counts) + dice.below(3) - 1, 1.0, 1e4));
}

// Heavy in bytes or in items, across a reconnect, or beside the rival's play.
Steps ScenarioMutator::bursts(Step step, Dice& dice) const {
  if (!step.calls.empty() && dice.one_in(3)) step.calls.front() = with_longest_lists(profile_, some_command(dice));
  if (dice.one_in(3)) step.pad_to = static_cast<int>(profile_.promises.size_bytes);
  const Step first = burst(step, dice);
  if (dice.one_in(4)) return {first, act(Action::settle, step.seat), act(Action::reconnect, step.seat), first};
  if (dice.one_in(2)) return {first};
  // One command that needs a refusal, as a server may answer no others.
  const int rival = rival_of(step.seat);
  return {first, send(some_call(some_command(dice), dice), rival),
          send(as_the_rival(profile_, script_.carrier()), rival)};
}

// Around the abuse threshold, or well past it, for about as long as the rule takes.
Steps ScenarioMutator::flood(const Step& step, Dice& dice) const {
  const Promises::Abuse abuse = profile_.promises.abuse.value_or(Promises::Abuse{20, from_ms(1000)});
  const Limit limit = limit_of(step);
  const double at_threshold = limit.per_second * to_seconds(abuse.window) + static_cast<double>(abuse.refusals);
  // A heavy one comes in waves and outlasts the rule, so that it crosses the threshold wherever the windows begin.
  const bool heavy = !dice.one_in(3);
  const int waves = heavy || dice.one_in(2) ? 4 : 1;
  const double per_window = heavy ? 1.4 * (at_threshold + limit.burst) : at_threshold + dice.below(3) - 1;
  const int windows = abuse.windows + (heavy ? 1 : dice.below(3) - 1);
  return {rushed(step, std::ceil(per_window / waves)), act(Action::settle, step.seat),
          repeat(2, waves * windows, abuse.window / 1000 / waves)};
}

// One command several times over, with another oddity each time. It spares the set-up of as many matches.
Steps ScenarioMutator::sweep(const Command& command, int seat, Dice& dice) const {
  Steps steps;
  const int slot = dice.below(command.slots.size());
  // The answers to ids of different standing can be compared only within one match.
  if (!command.slots.empty() && command.slots[slot].names_entity() && dice.one_in(3)) {
    const Slot& ids = command.slots[slot];
    for (const std::string_view whose : {"invented", "hidden", "rival", "gone"}) {
      const json::string id(entity_symbol(profile_, ids, whose, dice.below(3)));
      steps = std::move(steps) + Steps{send(with(command, ids, holding(profile_, command, ids, id)), seat), check()};
    }
    return steps;
  }
  for (int turns = 2 + dice.below(3); turns > 0; --turns) {
    Call call{command.name};
    if (!command.slots.empty()) tweak_slot(call, command.slots[slot], dice);
    steps = std::move(steps) + Steps{send(call, seat), check()};
  }
  return steps;
}

// One slot, with one after another of the values that a parser may mistake for its legal one.
Steps ScenarioMutator::confusion(const Command& command, int seat, Dice& dice) const {
  if (command.slots.empty()) return {};
  const Slot& slot = dice.pick(command.slots);
  const std::vector<json::value> values = confusions_of(legal_value(profile_, command, slot));
  Steps steps;
  for (int turn = 0, first = dice.below(values.size()); turn < 3; ++turn) {
    const Edit edit{.at = profile_.first_command_pointer() + slot.pointer,
                    .value = values[(first + turn) % values.size()]};
    steps = std::move(steps) + Steps{edited(send({command.name}, seat), edit), check()};
  }
  return steps;
}

// Both seats put their entities in some state, often against each other, and then one commands the other's.
Steps ScenarioMutator::trespass(int seat, Dice& dice) const {
  const auto naming = [&](Slot::Type type) -> const Command& {
    return command_that([&](const Command& each) { return std::ranges::count(each.slots, type, &Slot::type) > 0; },
                        dice);
  };
  const Command& opening = naming(dice.one_in(2) ? Slot::Type::rival : Slot::Type::own);
  Call mutual = with_several(profile_, opening, {0, 1, 2, 3, 4, 5});
  for (const Slot& slot : opening.slots) {
    if (slot.type == Slot::Type::rival) mutual.args[slot.name] = random_legal_value(profile_, opening, slot, dice);
  }
  Steps steps{send(mutual, seat), send(mutual, rival_of(seat)), check()};
  const Command& command = naming(Slot::Type::own);
  for (const Slot& slot : command.slots) {
    for (int nth = 0; nth < 3 && slot.type == Slot::Type::own; ++nth) {
      const json::string stranger(entity_symbol(profile_, slot, "rival", nth));
      steps.push_back(send(with(command, slot, holding(profile_, command, slot, stranger)), seat));
    }
  }
  return steps;
}

// A command and those that it undoes, in any order, with time for what they set going.
Steps ScenarioMutator::undoing(int seat, Dice& dice) const {
  const Command& command = command_that([](const Command& each) { return !each.setup.empty(); }, dice);
  Steps steps;
  int takes_ms = command.takes_ms;
  for (int turn = 0, turns = 3 + dice.below(4); turn < turns; ++turn) {
    const bool undoes = command.setup.empty() || (turn % 2 == 1) != dice.one_in(6);
    const Call call = undoes ? Call{command.name} : dice.pick(command.setup).call;
    takes_ms = std::max(takes_ms, script_.command_of(call).takes_ms);
    steps = std::move(steps) + Steps{send(call, seat), check()};
  }
  return steps + Steps{wait(takes_ms)};
}

// Two commands of which one pays for the other, several times over in one tick.
Steps ScenarioMutator::exchange(int seat, Dice& dice) const {
  const Command& first = command_that([](const Command& each) { return !each.gains.empty(); }, dice);
  const Command& second = command_that([&](const Command& each) { return feeds(first, each); }, dice);
  Steps steps;
  for (int turns = 3 + dice.below(3); turns > 0; --turns)
    steps.push_back(send({(dice.one_in(2) ? first : second).name}, seat));
  return steps;
}

// Commands that move one balance, in one tick, often with that balance at the edge of a price.
Steps ScenarioMutator::contest(int seat, Dice& dice) const {
  const Command& purchase = command_that([](const Command& each) { return !each.costs.empty(); }, dice);
  if (purchase.costs.empty()) return {send({purchase.name}, seat)};
  const int balance = dice.pick(purchase.costs).balance;
  Steps steps;
  if (!dice.one_in(3)) {
    steps.push_back(spend_until({purchase.name}, profile_.state.balances[balance].name, dice.one_in(3) ? 0 : -1));
    steps.back().seat = seat;
  }
  const auto first = std::ssize(steps);
  steps.push_back(send({purchase.name}, seat));
  for (int more = dice.one_in(5) ? 0 : 1 + dice.below(4); more > 0; --more) {
    // Two seats contest a tick only through a gift.
    const bool wants_gift = dice.one_in(2);
    const Command& other =
        command_that([&](const Command& each) { return moves(each, balance) && is_gift(each) == wants_gift; }, dice);
    steps.insert(steps.begin() + first + dice.below(steps.size() - first + 1),
                 send({other.name}, is_gift(other) ? rival_of(seat) : seat));
  }
  return steps;
}

// Three forgeries of one credential.
Steps ScenarioMutator::intrusions(const Command& command, Dice& dice) const {
  Step intrude{.action = Action::intrude,
               .calls = {{command.name}},
               .name = *std::next(profile_.credentials.begin(), dice.below(profile_.credentials.size()))};
  Steps steps{check()};
  for (int turn = 0, first = dice.below(forgery_names.size()); turn < 3; ++turn) {
    intrude.forgery = static_cast<Forgery>((first + turn) % forgery_names.size());
    steps = std::move(steps) + Steps{intrude, check()};
  }
  return steps;
}

// The deaf seat's view has to keep changing, or nothing piles up for it.
Steps ScenarioMutator::deafness(int seat, Dice& dice) const {
  const int within_ms = profile_.promises.slow_reader.value_or(Promises::SlowReader{0, 5000}).within_ms;
  const Command& command =
      dice.one_in(3) ? command_that([](const Command& each) { return !each.later.empty(); }, dice) : script_.carrier();
  constexpr int period_ms = 1000;
  Steps steps{act(Action::stop_reading, seat)};
  for (int turn = 0; turn < 2; ++turn) {
    Call call = random_legal_call(profile_, command, dice);
    for (const auto& [slot, ids] : with_several(profile_, command, {0, 1, 2, 3, 4, 5}).args) call.args[slot] = ids;
    steps = std::move(steps) + Steps{send(call, seat), send(call, rival_of(seat)), wait(period_ms)};
  }
  return steps + Steps{repeat(6, within_ms / 2 / period_ms)};
}

Steps ScenarioMutator::steps_of(Kind kind, int seat, Dice& dice) const {
  constexpr std::array pings{Action::ping, Action::ping_frame, Action::pong_frame};
  const Command& command = some_command(dice);
  Step step = send(some_call(command, dice), seat);
  step.out_of_turn = profile_.turns && dice.one_in(6);
  if (profile_.has_rooms() && dice.one_in(4))
    step.as = profile_.roles.empty() || dice.one_in(3) ? std::string(dice.pick(outsider_names))
                                                       : dice.pick(profile_.roles).name;
  switch (kind) {
    case Kind::corruption:
      if (dice.one_in(3)) step.calls.push_back(some_call(some_command(dice), dice));
      corrupt(step, dice);
      // A limit is tried from both sides.
      if (Step longer = step; longer.pad_to++ > 0) return {step, check(), longer};
      return {step};
    case Kind::sweep:
      return sweep(command, seat, dice);
    case Kind::confusion:
      return confusion(command, seat, dice);
    case Kind::trespass:
      return trespass(seat, dice);
    case Kind::claim:
      if (dice.one_in(2)) step.calls.front() = as_the_rival(profile_, command);
      claim(step, dice);
      return {step};
    case Kind::batch:
      for (int more = 1 + dice.below(4); more > 0; --more)
        step.calls.push_back(some_call(dice.one_in(2) ? command : some_command(dice), dice));
      return {step};
    case Kind::undoing:
      return undoing(seat, dice);
    case Kind::burst:
      return bursts(dice.one_in(6) ? act(dice.pick(pings), seat) : step, dice);
    case Kind::flood:
      return flood(dice.one_in(2) ? act(dice.pick(pings), seat) : send({command.name}, seat), dice);
    case Kind::wait: {
      const std::array waits{
          50, 500, command.takes_ms, dice.below(long_wait_ms), long_wait_ms, dice.below(profile_.promises.idle / 2000)};
      return {wait(dice.pick(waits))};
    }
    case Kind::reconnect:
      return {act(Action::reconnect, seat)};
    case Kind::resend:
      if (dice.one_in(2)) return {step, check(), act(Action::reconnect, seat), act(Action::resend, seat)};
      return {step, act(dice.one_in(2) ? Action::settle : Action::check, seat), act(Action::resend, seat)};
    case Kind::contest:
      return dice.one_in(3) ? exchange(seat, dice) : contest(seat, dice);
    case Kind::guest:
      if (profile_.credentials.empty() || dice.one_in(3)) return {check(), act(Action::take_over, seat % 2), check()};
      return intrusions(command, dice);
    case Kind::deafness:
      return deafness(seat, dice);
    default:
      break;
  }
  if (!command.later.empty() && dice.one_in(8))
    return {send(to_an_edge(profile_, command, dice.one_in(2)), seat), wait(long_wait_ms)};
  Steps steps = (dice.one_in(2) ? set_up(command) : Steps()) + Steps{step};
  // What one seat does, the other often does back.
  if (dice.one_in(6)) steps.push_back(send(step.calls.front(), rival_of(seat)));
  if (!command.later.empty() && dice.one_in(6)) steps.push_back(wait(std::max(command.takes_ms, long_wait_ms)));
  return steps;
}

}  // namespace foulplay
