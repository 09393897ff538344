// The other seats cause as much output as they can, for a seat that has stopped reading.
#include "harness/play/play.hpp"
#include "harness/play/sync.hpp"

namespace foulplay {
namespace {

// Many servers tell the whole room of each join, and limit no rate for it.
Task keep_rejoining(Player& seat, const bool& enough) try {
  while (!enough) {
    co_await seat.leave();
    co_await seat.join();
  }
} catch (const BrokeOff& cause) {
  if (cause.lost_server) throw;
}

// What a seat that reads is sent stands for what waits for the one that does not.
Task watch_the_backlog(Match& match, const Player& deaf, const Player& reader, Time budget, bool& enough) {
  constexpr Time trial_period = from_ms(2000);
  const auto wanted =
      1.1 * static_cast<double>(match.profile.promises.slow_reader.value_or(Promises::SlowReader{}).backlog_bytes);
  const std::int64_t before = reader.bytes_heard();
  for (const Time began = match.now(); !enough;) {
    co_await match.sleep_until(match.now() + from_ms(50));
    const Time spent = match.now() - began;
    const auto heard = static_cast<double>(reader.bytes_heard() - before);
    const bool hopeless = spent > trial_period && heard / to_seconds(spent) * to_seconds(budget) < wanted / 2;
    enough = heard > wanted || spent > budget || hopeless || !deaf.seated();
  }
}

}  // namespace

Task Play::keep_sending(const Step& step, int seat, Time gap, std::size_t index, const bool& enough) {
  Player& player = seats_.at(seat);
  for (std::size_t nth = 0; !enough && player.seated() && !step.calls.empty(); ++nth) {
    const Step one{.action = Action::send, .seat = seat, .calls = {step.calls[nth % step.calls.size()]}};
    co_await send(one, index, Player::Purpose::chore);
    if (player.reading()) co_await settle(match_, player);
    co_await match_.until([&] { return enough; }, gap);
  }
}

Task Play::swamp(const Step& step, std::size_t index) {
  Player& deaf = seats_.at(step.seat);
  const int reader = rival_of(step.seat);
  const int last = room_.size - 1;
  if (reader > last) co_return;
  co_await take_seat(reader);
  stand_by();
  bool enough = false;
  const bool joins_show = match_.profile.state.refresh != StateFormat::Refresh::pushed;
  const bool has_a_third = last != reader && last != step.seat;
  const bool rejoins = match_.profile.reconnects && (joins_show || has_a_third);
  std::vector<Task> lanes;
  lanes.push_back(watch_the_backlog(match_, deaf, seats_.at(reader), from_ms(step.ms), enough));
  // So that it is not cut off for being idle.
  lanes.push_back(keep_sending(step, step.seat, from_ms(1000), index, enough));
  if (!rejoins || has_a_third) lanes.push_back(keep_sending(step, reader, from_ms(1), index, enough));
  if (rejoins) lanes.push_back(keep_rejoining(seats_.at(has_a_third ? last : reader), enough));
  co_await match_.together(std::move(lanes));
  // The backlog is counted up to the seat's last answer.
  if (step.calls.empty() || !deaf.seated()) co_return;
  const Step last_word{.action = Action::send, .seat = step.seat, .calls = {step.calls.front()}};
  co_await send(last_word, index, Player::Purpose::chore);
}

}  // namespace foulplay
