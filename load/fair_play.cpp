// What an honest player does in a full match.
#include "harness/play/sync.hpp"
#include "load/full_match.hpp"

namespace foulplay {

Task FullMatch::play_fair(Entrant& entrant) {
  const auto in_flight = static_cast<std::size_t>(worker_.plan.in_flight);
  Player& seat = entrant.seat;
  co_await await_state(seat);
  const bool from_the_start = match_->now() < worker_.start();
  while (match_->now() + from_ms(40) < worker_.start() && going()) {
    co_await match_->sleep_until(match_->now() + from_ms(40));
    // An idle seat would be closed for its silence.
    if (!seat.seated() || match_->now() - entrant.spoke_at < worker_.profile.promises.idle / 3) continue;
    seat.send(worker_.profile.ping ? seat.pack_ping(0) : seat.pack_barrier());
    entrant.spoke_at = match_->now();
  }
  const Time begins = from_the_start ? worker_.start() : match_->now();
  Time session_ends = worker_.end_of_session(begins);
  Time due = begins == never || in_flight > 0 ? begins : worker_.first_turn(entrant.kind, begins);
  while (due < worker_.stop()) {
    co_await rest_until(due);
    const bool has_room =
        in_flight == 0 || co_await match_->until([&] { return entrant.sent.size() < in_flight; }, from_ms(100));
    if (in_flight > 0) due = match_->now();
    if (ended_ || match_->now() > worker_.stop_by() || worker_.party_of(lineup_, due) != serial_) break;
    if (!has_room) continue;
    const bool churns = match_->now() >= session_ends;
    finished_ |= moves_->is_over();
    ended_ |= finished_ || (churns && worker_.profile.has_rooms());
    if (ended_) break;
    if (churns) co_await part(entrant);
    const bool was_seated = seat.seated();
    co_await (was_seated ? take_turn(entrant, due) : seat_again(entrant));
    if (!was_seated) session_ends = worker_.end_of_session(match_->now());
    if (in_flight > 0) continue;
    due += worker_.pause(entrant.kind);
    // These went by while it waited for the server.
    for (; (!was_seated || worker_.profile.fetch) && !ended_ && due < std::min(match_->now(), worker_.stop());
         due += worker_.pause(entrant.kind))
      worker_.of(Cohort::honest).unsent += churns ? 0 : 1;
  }
  if (due >= worker_.stop()) co_await rest_until(worker_.stop());
  co_await part(entrant);
}

Task FullMatch::take_turn(Entrant& entrant, Time due) {
  const Profile& profile = worker_.profile;
  Player& seat = entrant.seat;
  if (entrant.sent.size() >= Worker::most_waiting) co_return static_cast<void>(++worker_.of(Cohort::honest).unsent);
  try {
    const auto move = moves_->choose(seat.index(), entrant.kind);
    const bool sent = move && send(entrant, foulplay::send(move->call), due, move->varied);
    // With no answers to go by, a command has settled once what follows it is answered. One who only waits must
    // not be closed for its silence.
    if (sent ? !seat.outstanding().all_expect_answers() : match_->now() - entrant.spoke_at > profile.promises.idle / 2)
      seat.send(seat.pack_barrier());
    if (!seat.outstanding().empty()) entrant.spoke_at = match_->now();
    if (profile.fetch) co_await fetch_state(*match_, seat);
    if (!sent && worker_.plan.in_flight > 0) co_await match_->sleep_until(match_->now() + from_ms(10));
  } catch (const BrokeOff&) {
    ++worker_.of(Cohort::honest).unsent;
    ended_ = true;
  }
}

}  // namespace foulplay
