#include "harness/play/play.hpp"
#include "harness/play/sync.hpp"

// The steps in which seats go and come back: a drop, a second login, a new room and a census.
namespace foulplay {

Task Play::depart(Player& seat, Departure departure) {
  // A server may end the match for the others.
  if (departure >= Departure::reset) stand_by();
  co_await (departure == Departure::logout                                   ? seat.log_out()
            : departure == Departure::close || departure == Departure::leave ? seat.leave()
                                                                             : seat.drop(departure));
  seat.away = true;
  had_absence_ |= departure < Departure::reset;
}

// The guest logs in to the seat's account, and both connections send the calls. With `rush`, the older one does so
// first, so that its work is under way when the account is loaded again.
Task Play::log_in_twice(const Step& step, std::size_t index) {
  if (seats_.contains(guest_seat) || !match_.profile.reconnects || step.seat >= room_.size) {
    course_.skipped_steps = true;
    co_return;
  }
  co_await check();
  Player& older = seats_.at(step.seat);
  Step calls{.action = Action::send, .seat = step.seat, .calls = step.calls, .again = step.again};
  const std::shared_ptr<const Message> last_case = last_case_;
  const bool sends = !step.calls.empty();
  if (sends && step.rush) co_await send(calls, index);
  calls.rush = true;
  older.excuse();
  match_.variables.at(guest_seat) = match_.variables.at(step.seat);
  Player& newer = seats_.try_emplace(guest_seat, guest_seat, match_, older.cast()).first->second;
  newer.eyes = step.seat;
  newer.adrift = true;
  match_.record(Placed{guest_seat, Standing::unsure});
  try {
    co_await log_in_again(match_, older.cast(), match_.variables.at(guest_seat));
    co_await newer.join();
    newer.excuse();
  } catch (const BrokeOff&) {
    // A server may keep the older connection. If it is gone, the check will show it.
    course_.skipped_steps = true;
  }
  if (sends && !step.rush && older.seated()) co_await send(calls, index);
  calls.seat = guest_seat;
  calls.again |= last_case_ != last_case;
  if (sends && newer.seated()) co_await send(calls, index);
  co_await settle(match_, newer);
  co_await match_.sleep_until(match_.now() + match_.profile.quiet);
  co_await newer.leave();
  seats_.erase(guest_seat);
  match_.adapters.at(guest_seat) = nullptr;
  had_absence_ = false;
  match_.record(Visit{.action = Action::second_login, .seat = step.seat});
  co_await check();
}

Task Play::start_new_room() {
  const Profile& profile = match_.profile;
  if (!profile.room || profile.room->create == none) throw SeatLost();
  co_await check();
  for (const int seat : room_.seats() | std::views::reverse) {
    Player& player = seats_.at(seat);
    player.adrift = false;
    if (!player.seated()) co_await player.join();
    if (profile.room->leave == none) continue;
    const Step leave{.action = Action::send, .seat = seat, .calls = {{profile.commands[profile.room->leave].name}}};
    co_await send(leave, step_, Player::Purpose::script);
  }
  co_await check();
  former_ = none;
  for (const int seat : room_.seats()) {
    seats_.at(seat).adrift = false;
    match_.record(Placed{seat, Standing::member, seats_.at(seat).cast()});
  }
  try {
    co_await stage(room_);
  } catch (const BrokeOff& cause) {
    // A server need not let the same players start again.
    if (cause.lost_server) throw;
    throw SeatLost();
  }
}

// Another room fills and empties, while nothing else is played on the server.
Task Play::take_census(const Step& step, std::size_t index) {
  const Profile& profile = match_.profile;
  const auto& gauges = profile.promises.gauges;
  const Departure departure = enum_named<Departure>(departure_names, step.name).value_or(Departure::drop);
  if (!gauges || neighbours_ || room_.size == max_players) co_return;
  Document before;
  co_await fetch(match_, gauges->request, match_.variables.front(), before);
  Room& room = neighbours_.emplace(Room{.first = room_.size, .size = std::min(room_.size, max_players - room_.size)});
  co_await fill(room, Standing::neighbour);
  co_await stage(room);
  for (const int seat : room.seats()) {
    if (departure == Departure::leave && profile.room && profile.room->leave != none) {
      const Step leave{.action = Action::send, .seat = seat, .calls = {{profile.commands[profile.room->leave].name}}};
      co_await send(leave, index, Player::Purpose::script);
      co_await settle(match_, seats_.at(seat));
    }
    seats_.at(seat).adrift = true;
    co_await depart(seats_.at(seat), departure);
  }
  std::vector<Census> counts;
  const auto is_back = [](const Census& count) { return count.after <= count.before; };
  const Time deadline = match_.now() + from_ms(gauges->within_ms);
  for (bool last = false; !last && (counts.empty() || !std::ranges::all_of(counts, is_back));) {
    last = match_.now() >= deadline;
    co_await match_.sleep_until(match_.now() + from_ms(100));
    co_await check();
    Document after;
    co_await fetch(match_, gauges->request, match_.variables.front(), after);
    counts.clear();
    for (const std::string& pointer : gauges->pointers) {
      const auto was = Condition::Bound{.operand = json::string(pointer)}.number(before.body, {});
      const auto is = Condition::Bound{.operand = json::string(pointer)}.number(after.body, {});
      if (!was || !is) throw BrokeOff(gauges->request.name + ": the answer has no number at " + pointer, false);
      counts.push_back({pointer, departure, *was, *is});
    }
  }
  for (Census& count : counts) match_.record(std::move(count));
}

}  // namespace foulplay
