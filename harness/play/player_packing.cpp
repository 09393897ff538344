// How a player makes up its messages.
#include <boost/algorithm/string/predicate.hpp>

#include "harness/codec/compose.hpp"
#include "harness/codec/reading.hpp"
#include "harness/play/player.hpp"

namespace foulplay {
namespace {

// Each seat that the call names, as the server spells it.
void respell_names(const Command& command, const Views& views, json::object& args) {
  for (const Slot& slot : command.slots) {
    json::value* name = slot.type == Slot::Type::seat ? args.if_contains(slot.name) : nullptr;
    for (const View& view : views) {
      if (name != nullptr && name->is_string() && view.me && boost::iequals(text_of(*name), *view.me)) *name = *view.me;
    }
  }
}

// Whether nothing but the seat's variables goes into its message.
bool is_constant(const Profile& profile, const Call& call) {
  bool has_symbols = false;
  walk(call.args, "", [&](const std::string&, const json::value& node) {
    has_symbols |= node.is_string() && node.get_string().starts_with('@');
  });
  return !has_symbols && !profile.dialect.adapter &&
         call.args.size() == profile.commands[profile.command_index(call.command)].slots.size();
}

}  // namespace

std::vector<Parcel> Player::pack(const Step& step, std::size_t step_index, Purpose purpose) {
  if (static_cast<double>(session_.next_seq + std::ssize(step.calls)) > profile_.seq.high)
    throw BrokeOff("the seat has run out of sequence numbers", false);
  std::vector<Message> messages;
  try {
    messages = compose(step, match_.situation(index_, eyes), session_.next_seq);
  } catch (const Untranslatable& error) {
    match_.unsendable = error.what();
  }
  session_.next_seq += std::ssize(step.calls);
  std::vector<Parcel> parcels;
  parcels.reserve(messages.size());
  for (Message& message : messages) {
    message.step = step_index;
    message.framing = step.framing;
    message.carries_call = !step.calls.empty();
    message.chore = purpose == Purpose::chore;
    message.scripted = purpose == Purpose::script;
    parcels.push_back(pack_payload(std::move(message)));
  }
  return parcels;
}

std::optional<Parcel> Player::pack_again(const Parcel& model) {
  const Order& order = model.orders.front();
  const std::string& payload = model.message->payload;
  if (model.orders.size() != 1 || !order.seq || !profile_.dialect.sends_json() ||
      static_cast<double>(session_.next_seq) >= profile_.seq.high)
    return std::nullopt;
  const std::string used = std::to_string(*order.seq);
  const std::string next = std::to_string(session_.next_seq);
  const std::size_t at = payload.find(used);
  if (at == std::string::npos || at != payload.rfind(used) || used.size() != next.size()) return std::nullopt;
  auto message = std::make_shared<Message>(*model.message);
  message->payload.replace(at, next.size(), next);
  Parcel parcel{message, model.orders};
  parcel.orders.front().message = message;
  parcel.orders.front().seq = highest_sent_ = session_.next_seq++;
  return parcel;
}

Parcel Player::pack_payload(Message message) {
  message.seat = index_;
  Parcel parcel{.orders = read_outgoing(message, match_.situation(index_, eyes))};
  parcel.orders.front().charge.bytes = message.payload.size();
  parcel.message = std::make_shared<const Message>(std::move(message));
  for (Order& order : parcel.orders) {
    order.message = parcel.message;
    classify(order);
  }
  return parcel;
}

Parcel Player::pack_ping(std::size_t step_index) {
  json::object values = match_.variables.at(index_);
  values["n"] = ++pings_sent_;
  Message ping = utter(profile_.dialect, adapter(), {.shape = profile_.ping}, values);
  ping.step = step_index;
  return pack_payload(std::move(ping));
}

Parcel Player::pack_barrier() {
  std::optional<Parcel> query = adrift ? std::nullopt : pack_query();
  return query ? std::move(*query) : pack_control(Opcode::ping, 0, true);
}

std::optional<Parcel> Player::pack_query() {
  if (profile_.sync) {
    if (auto again = last_sync_ && last_sync_->second == variables() ? pack_again(last_sync_->first) : std::nullopt)
      return again;
    std::vector<Parcel> parcels = pack({.action = Action::send, .calls = {*profile_.sync}}, 0, Purpose::chore);
    if (!parcels.empty() && is_constant(profile_, *profile_.sync)) last_sync_.emplace(parcels.front(), variables());
    if (!parcels.empty()) return std::move(parcels.front());
  }
  if (!profile_.query) return std::nullopt;
  auto message =
      std::make_shared<Message>(utter(profile_.dialect, adapter(), profile_.query->send, match_.variables.at(index_)));
  message->seat = index_;
  message->chore = true;
  return Parcel{message,
                {{.kind = Order::Kind::query,
                  .message = message,
                  .expects_answer = false,
                  .charge = {{profile_.promises.shared_limit, none}, message->payload.size()}}}};
}

Parcel Player::pack_control(Opcode opcode, std::size_t step_index, bool chore) {
  auto message = std::make_shared<const Message>(Message{.seat = index_,
                                                         .step = step_index,
                                                         .payload = std::to_string(++pings_sent_),
                                                         .opcode = opcode == Opcode::ping ? "ping" : "pong",
                                                         .chore = chore});
  Order order{.kind = Order::Kind::ping_frame,
              .message = message,
              .seq = pings_sent_,
              .expects_answer = false,
              .charge = {.bytes = message->payload.size()}};
  classify(order);
  return {message, {order}, opcode};
}

// Adds what the seat's role and history say of an order, and the buckets that it draws on.
void Player::classify(Order& order) {
  const Promises& promises = profile_.promises;
  if (order.kind == Order::Kind::ping || order.kind == Order::Kind::ping_frame) {
    order.charge.limits = {promises.ping_limit, none};
    return;
  }
  const Command* command = order.call().command == none ? nullptr : &profile_.commands[order.call().command];
  order.charge.limits = {promises.shared_limit, none};
  if (command != nullptr && command->limit != none) order.charge.limits = {command->limit, promises.shared_limit};
  if (!order.invocation) return;
  Invocation& call = *order.invocation;
  call.coalesced = command != nullptr && command->coalesced;
  if (call.ambiguous) return;
  if (command != nullptr && promises.names_ignore_case) respell_names(*command, match_.views, call.args);
  if (order.seq && *order.seq <= highest_sent_) {
    call.doubt("a sequence number that has been used");
    if (*order.seq <= session_.highest_accepted && promises.replay_refused) call.foul = Foul::stale;
  }
  if (command != nullptr && index_ == spectator_seat && !command->open_to_spectators)
    std::tie(call.foul, call.circumstance) = std::pair(Foul::role, "a spectator may not send it");
  if (call.foul >= Foul::stale) call.slot.clear();
  highest_sent_ = std::max(highest_sent_, order.seq.value_or(0));
  session_.next_seq = std::max(session_.next_seq, highest_sent_ + 1);
}

}  // namespace foulplay
