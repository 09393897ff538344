#include "harness/play/race.hpp"

#include "harness/play/newcomers.hpp"

namespace foulplay {
namespace {

Task contend(Newcomers& newcomers, Race race, int allowed) {
  // A reservation that nobody takes up may hold a place, so one too many would not do.
  const int crowd = allowed + 3;
  constexpr Time apart = from_ms(15);
  if (race == Race::room_as_one_leaves) {
    co_await newcomers.join_in_turn(std::max(allowed - 1, 1));
    newcomers.send_one_away();
    co_await newcomers.join_at_once(crowd, false, apart);
  } else if (race == Race::room_after_quitters) {
    co_await newcomers.quit_half_way();
    co_await newcomers.join_at_once(crowd, true, apart);
  } else {
    co_await newcomers.join_at_once(crowd, race == Race::room_in_a_chain);
  }
}

// Until one is refused, or `most` are in. Then they all go.
Task fill_and_empty(Newcomers& newcomers, int most, int& taken) {
  for (taken = 0; taken < most; ++taken) {
    co_await newcomers.join_in_turn(1);
    if (newcomers.inside() <= taken) break;
  }
  co_await newcomers.drop_all();
}

Task refill(Match& match, Newcomers& newcomers, int places, Time limit, int& taken) {
  const Time given_up_at = match.now() + limit;
  for (Time pause = from_ms(100);; pause *= 2) {
    const bool is_last = match.now() >= given_up_at;
    co_await fill_and_empty(newcomers, places, taken);
    if (taken == places || is_last || newcomers.unclear) co_return;
    co_await match.sleep_until(std::min(match.now() + pause, given_up_at));
  }
}

}  // namespace

Task run_race(Match& match, Race race, std::int64_t seed) {
  using enum Newcomers::Share;
  const Newcomers::Share share = race == Race::seat ? seat : race == Race::ticket ? ticket : nothing;
  const int cap = match.profile.seats_by_joining();
  // By the first seat: of the side match, or in a shared world, of the one that stands by.
  const int taken = share == nothing ? 1 : 0;
  const int allowed = share == nothing ? cap - taken : 1;
  if (allowed < 1) co_return;
  const int seats = std::max({share == nothing ? cap : 0, match.profile.players, 2});
  int served = 0;
  {
    Newcomers control(match, share);
    co_await control.open(seats, seed);
    co_await control.join_in_turn(allowed + 1);
    if (!control.unclear) co_await control.count(allowed, served);
    if (served < 1 || served > allowed) co_return;
  }
  // In a shared world, these are to have the same places.
  co_await match.sleep_until(match.now() + from_ms(match.profile.shared_world ? 300 : 0));
  Newcomers racers(match, share);
  co_await racers.open(seats, seed);
  co_await contend(racers, race, allowed);
  co_await racers.count(allowed, served);
  match.record(Raced{race, allowed + taken, served + taken});
}

Task haunt_a_room(Match& match, Haunt haunt, std::int64_t seed) {
  // Longer than frameworks keep a place for one who may yet come.
  constexpr Time longest_reservation = from_ms(20'000);
  const int cap = match.profile.seats_by_joining();
  const int most = cap > 0 ? cap : max_players;
  const int seats = std::max({cap, match.profile.players, 2});
  Newcomers newcomers(match, Newcomers::Share::nothing);
  co_await newcomers.open(seats, seed);
  int places = 0;
  int taken = 0;
  co_await fill_and_empty(newcomers, most, places);
  if (places == 0 || places == most) co_return;
  co_await refill(match, newcomers, places, from_ms(300), taken);
  if (taken < places || newcomers.unclear) co_return;
  if (haunt == Haunt::quit_half_way) {
    co_await newcomers.quit_half_way();
  } else {
    co_await newcomers.join_in_turn(1);
    co_await newcomers.greet_again();
  }
  co_await newcomers.drop_all();
  // A login that is still being looked up has yet to take its place.
  co_await match.sleep_until(match.now() + from_ms(400));
  co_await refill(match, newcomers, places, longest_reservation, taken);
  if (newcomers.unclear || !newcomers.room_stands()) co_return;
  // A limit on joins would keep as many out of a new room.
  if (taken < places && !match.profile.shared_world) {
    Newcomers control(match, Newcomers::Share::nothing);
    co_await control.open(seats, seed);
    int fresh_places = 0;
    co_await fill_and_empty(control, places, fresh_places);
    if (fresh_places < places) co_return;
  }
  match.record(Refilled{haunt, places, taken});
}

}  // namespace foulplay
