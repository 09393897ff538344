#include "harness/codec/functions.hpp"
#include "harness/play/play.hpp"
#include "harness/play/sync.hpp"

// What a play asks on the oracles' behalf: to be shown all that each seat has, and the adapter's invariants.
namespace foulplay {

Task Play::show_all(bool after_relog) {
  std::vector<Player*> present;
  for (auto& [index, seat] : seats_) {
    if (seat.seated()) present.push_back(&seat);
  }
  for (Player* seat : present) co_await ask_again(match_, *seat);
  // With numbered replies, the last checkpoint has asked.
  if (after_relog || (!match_.profile.state.queries.empty() && !match_.profile.reply.numbered()))
    co_await synchronise(match_, present);
  match_.break_off_if_troubled();
  // The view of one who is not there may be out of date.
  if (std::ranges::all_of(seats_,
                          [&](const auto& seat) { return seat.second.seated() || !match_.views.at(seat.first).me; }))
    match_.record(Audit{after_relog});
}

// What was made only in memory is gone after a relog, and what was not saved shows only then, so there are two.
Task Play::audit() {
  const Profile& profile = match_.profile;
  if (profile.state.stocks.empty() || !last_case_) co_return;
  if (paid_by_ > match_.now()) {
    co_await match_.sleep_until(paid_by_);
    co_await check();
  }
  co_await show_all(false);
  const bool greetings_join = profile.has_rooms() && (!profile.room || profile.room->join == none);
  if (!profile.reconnects || (greetings_join && std::ranges::any_of(seats_ | std::views::values, &Player::adrift)))
    co_return;
  try {
    // One at a time, as a match may end once it is empty.
    for (auto& [index, seat] : seats_) {
      if (index == spectator_seat || !match_.views.at(index).me) continue;
      co_await seat.leave();
      co_await seat.join();
    }
  } catch (const BrokeOff& cause) {
    if (cause.lost_server) throw;
    co_return;
  }
  co_await show_all(true);
}

void Play::assert_invariants() {
  for (const auto* invariants : {&match_.profile.always, &match_.profile.sometimes}) {
    for (const Invariant& invariant : *invariants) {
      for (const int seat : room_.seats()) {
        if (invariant.function.empty() || !seats_.contains(seat) || !seats_.at(seat).seated()) continue;
        if (const auto holds = ask_of_view(invariant.function, match_.situation(seat)))
          match_.record(Asserted{seat, invariant.function, *holds});
      }
    }
  }
}

}  // namespace foulplay
