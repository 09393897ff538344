#include <cmath>

#include "harness/codec/functions.hpp"
#include "harness/model/examples.hpp"
#include "harness/play/play.hpp"

// Legal play that gets a seat to where a case can be tried: within reach, out of it, or past what a command requires.
namespace foulplay {
namespace {

constexpr Time longest_preparation = from_ms(20'000);

const Slot& axis_slot(const Profile& profile, std::size_t axis) {
  return *profile.commands[profile.movement->command].slot(profile.movement->to[axis]);
}

// So far from the target, on the seat's side of it.
Point point_beside(const Profile& profile, Point here, const Point& target, double distance) {
  if (here == target) here[0] += target[0] + distance <= axis_slot(profile, 0).range.high ? 1 : -1;
  const double scale = distance / distance_between(*profile.movement, here, target);
  for (std::size_t axis = 0; axis < here.size(); ++axis) {
    const Slot& slot = axis_slot(profile, axis);
    here[axis] = target[axis] + (here[axis] - target[axis]) * scale;
    if (slot.type == Slot::Type::integer) here[axis] = std::round(here[axis]);
    if (!profile.movement->relative) here[axis] = std::clamp(here[axis], slot.range.low, slot.range.high);
  }
  return here;
}

Point next_step(const Profile& profile, const Point& here, const Point& goal) {
  const Movement& movement = *profile.movement;
  const bool whole = axis_slot(profile, 0).type == Slot::Type::integer;
  const double scale = movement.burst * (whole ? 1 : 0.9) / distance_between(movement, here, goal);
  if (movement.burst == 0 || scale >= 1) return goal;
  Point next = here;
  std::size_t longest = 0;
  for (std::size_t axis = 0; axis < here.size(); ++axis) {
    const double part = (goal[axis] - here[axis]) * scale;
    next[axis] += whole ? std::trunc(part) : part;
    if (std::abs(goal[axis] - here[axis]) > std::abs(goal[longest] - here[longest])) longest = axis;
  }
  if (next == here) next[longest] += goal[longest] > here[longest] ? 1 : -1;
  return next;
}

bool can_be_met(const Command& command, const Situation& situation) {
  const auto args = choose_args({command.name}, command, situation);
  if (!args) return false;
  if (command.condition.empty())
    return CallInView(situation.profile, situation.views, situation.seat, command, *args).requirement().holds != false;
  Invocation call{.command = situation.profile.command_index(command.name), .args = *args};
  consult_adapter(call, situation);
  return !call.unmet;
}

}  // namespace

Task Play::take_up_position(const Step& step, std::size_t index) {
  const Profile& profile = match_.profile;
  if (!profile.movement || profile.movement->command == none || step.calls.empty() || step.distance == on_the_spot ||
      step.seat == guest_seat)
    co_return;
  const int which = profile.command_index(step.calls.front().command);
  if (which == none || which == profile.movement->command || !profile.commands[which].reach) co_return;
  const Command& command = profile.commands[which];
  const auto args = choose_args(step.calls.front(), command, match_.situation(step.seat), step.unmet);
  const auto reach = args ? command.reach->distance.at(*args) : std::nullopt;
  if (!reach) co_return;
  const CallInView seen(profile, match_.views, step.seat, command, *args);
  const Point here = seen.position();
  const Point target = seen.target();
  if (here.empty() || target.empty() ||
      (step.distance == 0 && distance_between(*profile.movement, here, target) <= *reach))
    co_return;
  constexpr int well_within = 60;
  double distance = *reach * (step.distance == 0 ? well_within : step.distance) / 100;
  if (axis_slot(profile, 0).type == Slot::Type::integer)
    distance = step.distance > 100 ? std::ceil(distance) : std::floor(distance);
  co_await walk(step.seat, point_beside(profile, here, target, distance), index);
  unchecked_ = true;
}

Task Play::walk(int seat, Point goal, std::size_t index) {
  const Profile& profile = match_.profile;
  const Movement& movement = *profile.movement;
  const Time deadline = match_.now() + longest_preparation;
  co_await check();
  Point here = position_of(profile, match_.views.at(seat));
  if (here.empty()) co_return;
  while (here != goal && match_.now() < deadline && seats_.at(seat).seated()) {
    const Point next = next_step(profile, here, goal);
    const double seconds = std::min(1.1 * distance_between(movement, here, next) / movement.speed, 60.0);
    if (movement.burst > 0) co_await match_.sleep_until(match_.now() + static_cast<Time>(seconds * 1e6));
    Step move{.action = Action::send, .seat = seat, .calls = {{profile.commands[movement.command].name}}};
    for (std::size_t axis = 0; axis < next.size(); ++axis)
      move.calls.front().args[movement.to[axis]] = json_number(next[axis] - (movement.relative ? here[axis] : 0));
    co_await send(move, index, Player::Purpose::script);
    here = next;
  }
  co_await check();
  // Where the server does the moving, it is over once the seat stands still.
  for (Point last; movement.burst == 0 && match_.now() < deadline;) {
    if (std::exchange(last, position_of(profile, match_.views.at(seat))) == last) break;
    co_await match_.sleep_until(match_.now() + from_ms(200));
    co_await check();
  }
}

// Plays the first call again and again, until what the second requires is beyond a seat that could meet it before.
Task Play::wear_down(const Step& step, std::size_t index) {
  const Profile& profile = match_.profile;
  if (step.calls.size() != 2) co_return;
  const int way = profile.command_index(step.calls.front().command);
  const int subject = profile.command_index(step.calls.back().command);
  if (way == none || subject == none) co_return;
  const auto able_seats = [&] {
    return std::ranges::count_if(
        room_.seats(), [&](int seat) { return can_be_met(profile.commands[subject], match_.situation(seat)); });
  };
  const auto all_views = [&] {
    json::array documents;
    for (const int seat : room_.seats()) documents.push_back(full_document(profile.state, match_.views.at(seat)));
    return documents;
  };
  const auto& cooldown = profile.commands[way].cooldown;
  const Step again{.action = Action::send, .seat = step.seat, .calls = {step.calls.front()}, .pinned = true};
  const auto args = choose_args(again.calls.front(), profile.commands[way], match_.situation(step.seat));
  const Time pause = cooldown && args ? from_ms(static_cast<std::int64_t>(cooldown->ms.at(*args).value_or(0))) : 0;
  const Time deadline = match_.now() + longest_preparation;
  co_await check();
  const auto at_first = able_seats();
  for (int turn = 0; turn < step.times && seats_.at(step.seat).seated(); ++turn) {
    const json::array before = all_views();
    co_await send(again, index);
    co_await check();
    if (able_seats() < at_first || all_views() == before || match_.now() + pause > deadline) break;
    if (pause == 0) continue;
    co_await match_.sleep_until(match_.now() + pause);
    co_await check();
  }
}

}  // namespace foulplay
