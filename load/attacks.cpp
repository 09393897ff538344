// What each hostile cohort does in its match.
#include "harness/play/sync.hpp"
#include "load/full_match.hpp"

namespace foulplay {
namespace {

constexpr Time between_waves = from_ms(10);
// Answers are what bound the time at which the server read a flood, so the oracles need one this often.
constexpr int waves_to_a_barrier = 10;
// Past this, the server has stopped reading, and more would only fill our own memory.
constexpr std::size_t most_outstanding = 20'000;

}  // namespace

Task FullMatch::attack(Entrant& entrant) {
  Player& seat = entrant.seat;
  // Its small buffer has to be agreed as it connects.
  if (entrant.cohort == Cohort::slow_reader && worker_.profile.reconnects) {
    co_await part(entrant);
    co_await seat_again(entrant);
  }
  // An idle seat would be closed for its silence.
  for (Time spoke_at = match_->now(); going() && match_->now() - worker_.plan.quiet < worker_.start();) {
    co_await rest_until(
        std::min(match_->now() + from_ms(50), worker_.start() == never ? never : worker_.start() + worker_.plan.quiet));
    if (!seat.seated() || match_->now() - spoke_at < worker_.profile.promises.idle / 2) continue;
    seat.send(seat.pack_barrier());
    spoke_at = match_->now();
  }
  const Time pause = floods(entrant.cohort)                      ? between_waves
                     : entrant.cohort == Cohort::reconnect_storm ? from_ms(20)
                                                                 : std::max(worker_.period(), from_ms(50));
  // Out of step with the others, or they would all be cut off in the same instant.
  Time due = match_->now() + worker_.dice.below(pause);
  for (std::int64_t turn = 0; going(); ++turn) {
    co_await rest_until(due);
    due = std::max(due + pause, match_->now() - 10 * pause);
    if (!going()) break;
    co_await seat_again(entrant);
    if (!seat.seated() || seat.outstanding().size() > most_outstanding) continue;
    entrant.hostile_since = std::min(entrant.hostile_since, match_->now());
    try {
      co_await strike(entrant, turn);
    } catch (const BrokeOff&) {
      ended_ = true;
    }
  }
  co_await part(entrant);
}

Task FullMatch::strike(Entrant& entrant, std::int64_t turn) {
  const Profile& profile = worker_.profile;
  Player& seat = entrant.seat;
  const Time now = match_->now();
  if (floods(entrant.cohort)) {
    const double wave = worker_.plan.attack_rate * to_seconds(between_waves);
    std::optional<Parcel> model;
    for (auto left =
             std::llround(wave * static_cast<double>(turn + 1)) - std::llround(wave * static_cast<double>(turn));
         left > 0; --left) {
      if (entrant.cohort == Cohort::flood) {
        if (auto again = model ? seat.pack_again(*model) : std::nullopt) {
          send(entrant, std::move(*again), now);
        } else {
          for (Parcel& parcel : seat.pack(foulplay::send(script_.filler()), 0, Player::Purpose::trial)) {
            model = parcel;
            send(entrant, std::move(parcel), now);
          }
        }
      } else {
        send(entrant,
             entrant.cohort == Cohort::ping_flood ? seat.pack_ping(0) : seat.pack_control(Opcode::ping, 0, false), now);
      }
    }
    const bool answered_anyway = entrant.cohort == Cohort::flood && profile.reply.style != ReplyFormat::Style::silent;
    if (turn % waves_to_a_barrier == 0 && !answered_anyway) seat.send(seat.pack_barrier());
  } else if (entrant.cohort == Cohort::cheat) {
    const Command* command = nullptr;
    while (command == nullptr || std::ranges::count(command->slots, Slot::Type::own, &Slot::type) == 0)
      command = &worker_.dice.pick(profile.commands);
    send(entrant, foulplay::send(as_the_rival(profile, *command)), now);
    if (profile.reply.style == ReplyFormat::Style::silent) seat.send(seat.pack_barrier());
  } else if (entrant.cohort == Cohort::slow_reader) {
    co_await stay_deaf(entrant);
  } else if (entrant.cohort == Cohort::reconnect_storm) {
    co_await part(entrant);
  } else {
    Step step = foulplay::send({script_.carrier().name});
    if (entrant.cohort == Cohort::oversize) step.pad_to = static_cast<int>(profile.promises.size_bytes) + 1;
    if (entrant.cohort == Cohort::malformed)
      step.edits = {{.op = Edit::Op::splice, .value = "", .offset = -2, .erase = 1}};
    for (Parcel& parcel : seat.pack(step, 0, Player::Purpose::trial)) {
      const std::shared_ptr<const Message> message = parcel.message;
      send(entrant, std::move(parcel), now);
      if (message->fault != Fault::sound) co_await await_ending(*match_, seat, *message);
    }
  }
}

// It keeps its own things moving, so that there is plenty for it not to read.
Task FullMatch::stay_deaf(Entrant& entrant) {
  Player& seat = entrant.seat;
  const Command& command = script_.carrier();
  const Time until = match_->now() + from_ms(worker_.profile.promises.slow_reader->within_ms);
  const auto pause =
      static_cast<Time>(std::max(2e6 / script_.limit_of(command).value_or(Limit{20, 20}).per_second, 5e4));
  seat.set_reading(false);
  for (bool far = true; match_->now() < until && going() && seat.seated(); far = !far) {
    send(entrant, foulplay::send(to_an_edge(worker_.profile, command, far)), match_->now());
    co_await rest_until(match_->now() + pause);
  }
  const std::int64_t before = seat.bytes_heard();
  co_await settle(*match_, seat);
  match_->record(Backlog{seat.index(), seat.bytes_heard() - before, !seat.seated()});
  if (seat.seated()) co_await part(entrant);
}

}  // namespace foulplay
