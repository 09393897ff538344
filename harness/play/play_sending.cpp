#include <algorithm>

#include "harness/play/play.hpp"
#include "harness/play/sync.hpp"

// The steps of a play that send: within the profile's rates, and through the turnstile.
namespace foulplay {

Task Play::send(const Step& step, std::size_t index, Player::Purpose purpose) {
  if (step.again) {
    const Step literal = with_last_values(step);
    co_return co_await send(literal, index, purpose);
  }
  if (step.action == Action::send && !step.rush && purpose == Player::Purpose::trial)
    co_await arrange_turn(step, index);
  if (step.action == Action::send && purpose != Player::Purpose::chore) co_await take_up_position(step, index);
  Player& seat = seats_.at(step.seat);
  for (int copy = 0; copy < step.times && seat.seated(); ++copy) {
    std::vector<Parcel> parcels;
    if (step.action == Action::send) {
      parcels = seat.pack(step, index, purpose);
    } else if (const auto& last = last_sent_.at(step.seat); step.action == Action::resend && last) {
      parcels.push_back(seat.pack_payload({.step = index,
                                           .payload = last->payload,
                                           .legible = last->legible,
                                           .repeats_key = last->repeats_key,
                                           .carries_call = true}));
    } else if (step.action == Action::ping && match_.profile.ping) {
      parcels.push_back(seat.pack_ping(index));
    } else if (step.action == Action::ping_frame || step.action == Action::pong_frame) {
      parcels.push_back(
          seat.pack_control(step.action == Action::ping_frame ? Opcode::ping : Opcode::pong, index, false));
    }
    if (parcels.empty()) course_.skipped_steps = true;
    course_.wanted_entities |= parcels.empty() && step.action == Action::send && step.unmet == 0 &&
                               match_.unsendable.empty() &&
                               std::ranges::all_of(step.calls, [](const Call& call) { return call.args.empty(); });
    if (!parcels.empty() && step.action == Action::send) last_sent_.at(step.seat) = parcels.back().message;
    // Only the first of several messages waits its turn: the rest follow it back to back.
    for (bool first = true; Parcel & parcel : parcels)
      co_await deliver(seat, std::move(parcel), step.rush || !std::exchange(first, false));
    if (step.action == Action::send && parcels.size() == 1 && !step.rush) co_await keep_streaming(step, index);
  }
}

Step Play::with_last_values(Step step) const {
  step.again = false;
  for (Call& call : step.calls) {
    const int command = match_.profile.command_index(call.command);
    if (!last_args_.contains(command)) continue;
    for (const auto& [name, sent] : last_args_.at(command)) {
      json::value& value = call.args[name] = sent;
      // The server's own text is no symbol.
      if (value.is_string() && value.get_string().starts_with('@')) value.get_string().insert(0, "@");
    }
  }
  return step;
}

// The copies are chores, so that the whole stream is one order.
Task Play::keep_streaming(const Step& step, std::size_t index) {
  const Profile& profile = match_.profile;
  const int command = step.calls.size() == 1 ? profile.command_index(step.calls.front().command) : none;
  if (command == none || !profile.commands[command].stream || last_sent_.at(step.seat)->fault != Fault::sound)
    co_return;
  const Stream stream = *profile.commands[command].stream;
  Player& seat = seats_.at(step.seat);
  for (int copy = 1; copy <= stream.times; ++copy) {
    co_await match_.sleep_until(match_.now() + from_ms(stream.every_ms));
    if (copy == stream.times || !seat.seated()) co_return;
    for (Parcel& parcel : seat.pack(step, index, Player::Purpose::chore)) seat.send(std::move(parcel));
  }
}

Task Play::deliver(Player& seat, Parcel parcel, bool rush) {
  if (!rush) co_await pace(match_, seat, parcel);
  // A step that is straight behind another of this play's may be meant for the same tick.
  if (turnstile_ != nullptr && !rush && !exposed_) co_await take_turnstile();
  if (!seat.seated()) co_return;
  const std::shared_ptr<const Message> message = last_case_ = exposed_ = parcel.message;
  course_.exposure = {match_.now(), message->step, describe(*message)};
  note_moves(parcel);
  if (const Order& order = parcel.orders.front(); order.plain()) last_args_[order.call().command] = order.call().args;
  for (const Order& order : parcel.orders) {
    const int takes_ms = order.call().command == none ? 0 : match_.profile.commands[order.call().command].takes_ms;
    if (takes_ms > 0) paid_by_ = std::max(paid_by_, match_.now() + from_ms(takes_ms + takes_ms / 4 + 400));
  }
  seat.send(std::move(parcel));
  if (message->fault == Fault::sound) co_return;
  co_await await_ending(match_, seat, *message);
  if (seat.ending().value_or(dropped) != dropped) release_turnstile();
}

Task Play::take_turnstile() {
  ++turnstile_->waiters;
  while (turnstile_->next_look(this, match_.now()) > match_.now())
    co_await match_.sleep_until(turnstile_->next_look(this, match_.now()));
  --turnstile_->waiters;
  turnstile_->take(this, match_.now());
}

void Play::release_turnstile() {
  exposed_.reset();
  if (auto& exposure = course_.exposure) exposure->survived |= !is_deserted();
  if (turnstile_ != nullptr) turnstile_->release(this, match_.now());
}

}  // namespace foulplay
