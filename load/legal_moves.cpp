#include "load/legal_moves.hpp"

#include "harness/codec/functions.hpp"
#include "harness/model/examples.hpp"
#include "harness/model/view_document.hpp"

namespace foulplay {
namespace {

// The weight of the latest use in its command's share of refusals.
constexpr double recency = 0.05;

bool can_pay(const Command& command, const json::object& args, const Situation& at) {
  const View& view = at.views.at(at.seat);
  const auto price = [&](const Amount& amount) {
    return evaluate(amount, command, args, at.views, at.seat).value_or(0);
  };
  const auto has_the_goods = [&](const Flow& flow) {
    if (flow.gain || flow.stock == none) return true;
    const Stock& stock = at.profile.state.stocks[flow.stock];
    Holding wanted;
    if (flow.list.empty()) wanted[flow.kind.fill(args, Template::Syntax::verbatim)] = price(flow.amount);
    for (const json::value* item :
         flow.list.empty() ? std::vector<const json::value*>() : items_of(args, *command.slot(flow.list)))
      add_item(stock.stores.front(), {.value = item}, wanted);
    Holding held = in_hand(stock, full_document(at.profile.state, view));
    return std::ranges::none_of(
        wanted, [&](const auto& each) { return each.first != any_kind && each.second > held[each.first]; });
  };
  return std::ranges::all_of(command.flows, has_the_goods) &&
         std::ranges::none_of(command.costs, [&](const Amount& cost) {
           return price(cost) > view.balance(cost.balance).value_or(INFINITY);
         });
}

bool is_within_its_terms(const Command& command, const json::object& args, const Situation& at) {
  if (first_that_holds(command.must_refuse, at.profile, at.views, at.seat, command, args) != nullptr) return false;
  if (command.requirement.tests.empty() && !command.reach) return true;
  const CallInView seen(at.profile, at.views, at.seat, command, args);
  if (seen.requirement().holds == false) return false;
  const auto reach = command.reach ? command.reach->distance.at(args) : std::nullopt;
  // Both may have moved since the view was sent.
  return !reach || seen.position().empty() || seen.target().empty() ||
         distance_between(*at.profile.movement, seen.position(), seen.target()) <= *reach * 0.8;
}

bool moves_goods(const Command& command) { return !command.costs.empty() || !command.flows.empty(); }

// Empty, if the count may begin anew within a match.
std::string key_of_uses(const Command& command, const json::object& args) {
  const auto& once = command.once;
  if (!once || once->per == Tenure::turn || !once->of.empty() || !once->period.empty()) return "";
  return command.name + ' ' + (args.contains(once->by) ? text_of(args.at(once->by)) : "");
}

}  // namespace

LegalMoves::LegalMoves(Worker& worker, Match& match, Refusals& refusals, int seats)
    : worker_(worker),
      match_(match),
      profile_(match.profile),
      refusals_(refusals),
      seats_(seats, {.moved_at = match.now()}),
      opening_phase_(match.views.front().phase),
      last_move_at_(match.now()) {}

bool LegalMoves::has_a_part(int seat, const Command& command) const {
  const View& view = match_.views.at(seat);
  const bool on_turn = !view.turn || (view.turn == view.me && match_.now() >= seats_[seat].awaits_update_until);
  return is_for(command.by, view.roles) && is_for(command.during, bit(view.phase)) && (command.any_turn || on_turn);
}

std::optional<json::object> LegalMoves::legal_args(int seat, const Call& call) const try {
  const Situation at = match_.situation(seat);
  Invocation invocation{.command = profile_.command_index(call.command)};
  const Command& command = profile_.commands[invocation.command];
  auto args = choose_args(call, command, at);
  if (!args) return std::nullopt;
  invocation.args = std::move(*args);
  consult_adapter(invocation, at);
  const auto uses = seats_[seat].uses.find(key_of_uses(command, invocation.args));
  const bool legal = !invocation.unmet && (uses == seats_[seat].uses.end() || uses->second < command.once->times) &&
                     can_pay(command, invocation.args, at) && is_within_its_terms(command, invocation.args, at);
  return legal ? std::optional(std::move(invocation.args)) : std::nullopt;
} catch (const Untranslatable&) {
  worker_.mistranslated();
  return std::nullopt;
}

std::vector<std::pair<std::string, Time>> LegalMoves::clocks_of(const Command& command,
                                                                const json::object& args) const {
  constexpr int margin_ms = 100;
  std::vector<std::pair<std::string, Time>> clocks;
  if (const auto& cooldown = command.cooldown)
    clocks.emplace_back(cooldown->clock.empty() ? command.name + ' ' + cooldown->ms.key(args) : cooldown->clock,
                        from_ms(cooldown->pause_ms(args) + margin_ms));
  if (command.limit != none)
    clocks.emplace_back(std::to_string(command.limit),
                        static_cast<Time>(1e6 / profile_.limits[command.limit].safe().per_second));
  return clocks;
}

// A `heedless` player does not mind what is often refused, nor a command's rate.
std::optional<LegalMoves::Move> LegalMoves::attempt(int seat, Move move, bool heedless) {
  const int index = profile_.command_index(move.call.command);
  const Command& command = profile_.commands[index];
  double& refused = refusals_[{index, move.varied}];
  if (!has_a_part(seat, command) || (!heedless && worker_.dice.fraction() < std::min(8 * refused, 0.98)))
    return std::nullopt;
  // A search for arguments is dear, and would end the same way again.
  const bool is_a_search = move.call.args.empty();
  const auto args = is_a_search && searched_.contains(index) ? std::nullopt : legal_args(seat, move.call);
  if (!args && is_a_search) searched_.insert(index);
  if (!args) return std::nullopt;
  Seat& player = seats_[seat];
  const Time now = match_.now();
  const auto clocks = clocks_of(command, *args);
  for (const auto& [clock, pause] : std::span(clocks).first(!heedless ? clocks.size() : command.cooldown ? 1 : 0)) {
    if (player.ready_at[clock] > now) return held_back_ = true, std::nullopt;
  }
  for (const auto& [clock, pause] : clocks) player.ready_at[clock] = now + pause;
  if (const std::string key = key_of_uses(command, *args); !key.empty()) ++player.uses[key];
  if (profile_.movement && profile_.movement->command == index) note_a_step(seat);
  if (profile_.turns && !command.any_turn) player.awaits_update_until = now + from_ms(1000);
  if (!std::exchange(player.was_refused, false)) player.refusals = 0;
  refused *= 1 - recency;
  last_move_at_ = now;
  return move;
}

void LegalMoves::note_a_step(int seat) {
  constexpr int least_steps = 3;
  Seat& player = seats_[seat];
  const Time now = player.moved_at = match_.now();
  const Point here = position_of(profile_, match_.views.at(seat));
  if (std::exchange(player.position, here) != here || here.empty()) player.steps_from_there = 0;
  if (player.steps_from_there++ == 0) player.there_since = now;
  Experience& experience = worker_.tally.experience;
  ++experience.steps;
  if (player.steps_from_there > least_steps && now - player.there_since > from_ms(3000)) ++experience.steps_in_vain;
}

// A short way towards somewhere near the rival, so that what has a reach can be played too.
void LegalMoves::aim_a_step(int seat, Call& call) {
  const Movement& movement = *profile_.movement;
  const Point here = position_of(profile_, match_.views.at(seat));
  if (movement.burst == 0 || here.empty()) return;
  Point goal = position_of(profile_, match_.views.at(rival_of(seat)));
  if (goal.empty()) goal = here;
  for (double& coordinate : goal)
    coordinate += (worker_.dice.fraction() - 0.5) * 2 * movement.burst * (worker_.dice.one_in(4) ? 4 : 1);
  // The view may be a step behind.
  const double stride =
      0.45 * std::min(movement.burst, movement.speed * to_seconds(match_.now() - seats_[seat].moved_at));
  const double scale = std::min(1.0, stride / std::max(distance_between(movement, here, goal), 1e-9));
  for (std::size_t axis = 0; axis < here.size(); ++axis) {
    const Slot& slot = *profile_.commands[movement.command].slot(movement.to[axis]);
    const double step = (goal[axis] - here[axis]) * scale;
    const double to =
        (movement.relative ? 0 : here[axis]) + (slot.type == Slot::Type::integer ? std::round(step) : step);
    call.args[slot.name] = json_number(std::clamp(to, slot.range.low, slot.range.high));
  }
}

Call LegalMoves::varied_call(int seat, const Command& command) {
  Call call{command.name};
  for (const Slot& slot : command.slots) {
    if (!slot.example || slot.numeric())
      call.args[slot.name] = random_legal_value(profile_, command, slot, worker_.dice);
  }
  if (profile_.movement && profile_.movement->command == profile_.command_index(command.name)) aim_a_step(seat, call);
  return call;
}

std::optional<LegalMoves::Move> LegalMoves::attempt_command(int seat, int index, bool heedless) {
  const Command& command = profile_.commands[index];
  // What has been offered must still be there when the deal is closed.
  if (!has_a_part(seat, command) || (exchange_ && moves_goods(command) && !heedless)) return std::nullopt;
  const bool varies = command.arguments.empty() && !command.slots.empty();
  auto move = varies ? attempt(seat, {varied_call(seat, command), true}, heedless) : std::nullopt;
  const bool is_a_step = profile_.movement && profile_.movement->command == index;
  return move || is_a_step ? move : attempt(seat, {{command.name}}, heedless);
}

// A step's symbols name the first two seats as each other's rival, so one of them begins.
std::optional<LegalMoves::Move> LegalMoves::begin_exchange(int seat, const Workflow& workflow) {
  if (exchange_ || seat > 1 || std::max(workflow.parties(), seat + 1) > std::ssize(seats_)) return std::nullopt;
  exchange_ = {.workflow = &workflow, .first = seat};
  auto move = go_on_with_exchange(seat);
  if (!move) exchange_.reset();
  return move;
}

// A later step that is not legal is left out, so that what has been opened is still closed.
std::optional<LegalMoves::Move> LegalMoves::go_on_with_exchange(int seat) {
  Exchange& exchange = *exchange_;
  const Workflow::Move& step = exchange.workflow->moves[exchange.next];
  if (exchange.seat_of(step.party) != seat || exchange.awaited != none ||
      match_.now() < exchange.ready_at + from_ms(step.wait_ms))
    return std::nullopt;
  auto move = attempt(seat, {step.call}, exchange.next > 0 && step.needed);
  if (!move && held_back_) return std::nullopt;
  if (move) exchange.awaited = seat;
  if (!move || ++exchange.done == step.times) std::tie(exchange.next, exchange.done) = std::pair(exchange.next + 1, 0);
  if (exchange.next == exchange.workflow->moves.size()) exchange_.reset();
  return move;
}

std::optional<LegalMoves::Move> LegalMoves::choose(int seat, const Kind& kind) {
  constexpr int careful_tries = 12;
  constexpr int heedless_tries = 6;
  const int commands = static_cast<int>(profile_.commands.size());
  held_back_ = false;
  searched_.clear();
  std::optional<Move> move = exchange_ ? go_on_with_exchange(seat) : std::nullopt;
  Seat& player = seats_[seat];
  player.has_a_part = false;
  for (int index = 0; index < commands; ++index)
    player.has_a_part |= kind.plays(index) && has_a_part(seat, profile_.commands[index]);
  const bool has_workflows = kind.sums.back() > kind.sums[commands - 1];
  for (int tries = 0; !move && (player.has_a_part || has_workflows) && tries < careful_tries + heedless_tries;
       ++tries) {
    const int pick = kind.pick(worker_.dice);
    move = pick < commands ? attempt_command(seat, pick, tries >= careful_tries)
                           : begin_exchange(seat, profile_.workflows[pick - commands]);
  }
  const bool idle = !move && player.has_a_part && !exchange_;
  const bool is_wedged = !move && match_.now() - std::max(last_move_at_, worker_.start()) > from_ms(2000) &&
                         std::ranges::none_of(seats_, &Seat::has_a_part);
  if (idle || is_wedged) ++worker_.tally.experience.idle_turns;
  player.stuck_turns = idle && !held_back_ ? player.stuck_turns + 1 : 0;
  return move;
}

void LegalMoves::heard(const Heard& heard) {
  if (heard.update->has_state) seats_[heard.seat].awaits_update_until = 0;
}

void LegalMoves::settled(int seat) {
  if (!exchange_ || exchange_->awaited != seat) return;
  exchange_->awaited = none;
  // For the other parties to hear of it.
  exchange_->ready_at = match_.now() + from_ms(20);
}

void LegalMoves::refused(int seat, Use use, std::string_view reason) {
  Seat& player = seats_[seat];
  player.awaits_update_until = 0;
  if (profile_.movement && profile_.movement->command == use.command) player.steps_from_there = 0;
  // A server that is short of time refuses whatever comes.
  const Outcome outcome = profile_.reply.outcome_of_refusal(reason);
  if (use.command == none || outcome == Outcome::shed ||
      (outcome == Outcome::throttled && profile_.commands[use.command].limit == none))
    return;
  double& refused = refusals_[{use.command, use.varied}];
  refused = std::min(refused + recency, 1.0);
  player.was_refused = true;
  ++player.refusals;
}

bool LegalMoves::is_over() const {
  constexpr int most_stuck_turns = 4;
  constexpr int most_refusals = 12;
  // For the server's own clock to move the game on.
  constexpr Time longest_wait = from_ms(120'000);
  const int phase = match_.views.front().phase;
  const auto is_for_it = [&](const Command& command) { return (command.during & bit(phase)) != 0; };
  if (phase != none && (phase < opening_phase_ || (phase > opening_phase_ && phase + 1 == std::ssize(profile_.phases) &&
                                                   std::ranges::none_of(profile_.commands, is_for_it))))
    return true;
  const auto is_stuck = [](const Seat& seat) {
    return seat.stuck_turns >= most_stuck_turns || seat.refusals >= most_refusals;
  };
  if (std::ranges::none_of(seats_, &Seat::has_a_part))
    return match_.now() - std::max(last_move_at_, worker_.start()) > longest_wait;
  return std::ranges::all_of(seats_, [&](const Seat& seat) { return !seat.has_a_part || is_stuck(seat); });
}

}  // namespace foulplay
