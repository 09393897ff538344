#include "harness/play/seat.hpp"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <charconv>

#include "harness/codec/compose.hpp"
#include "harness/codec/reading.hpp"
#include "harness/state/updates.hpp"

namespace foulplay {
namespace {

constexpr std::string_view normal_closure = "\x03\xE8";

void overlay(std::vector<json::value>& held, const std::vector<std::optional<json::value>>& given, bool delta) {
  held.resize(given.size());
  for (std::size_t index = 0; index < given.size(); ++index) {
    if (given[index] || !delta) held[index] = given[index].value_or(nullptr);
  }
}

}  // namespace

Seat::Seat(int index, Match& match)
    : index_(index),
      match_(match),
      profile_(match.profile),
      allowance_(profile_),
      outstanding_(profile_.reply, 0),
      next_seq_(static_cast<std::int64_t>(std::max(profile_.seq.low, 1.0))),
      highest_accepted_(next_seq_ - 1),
      highest_sent_(next_seq_ - 1) {}

Task Seat::join(bool small_receive_buffer) {
  if (has_sat_ && !profile_.reconnects) throw SeatLost();
  link_.reset();
  if (has_sat_) co_await log_in_again(match_, match_.variables.at(index_));
  phase_ = Phase::connecting;
  failure_.reset();
  ending_.reset();
  reading_ = true;
  clear_record();
  match_.views.at(index_).current = false;
  link_ = connect(match_, match_.variables.at(index_), {.small_receive_buffer = small_receive_buffer}, *this);
  co_await match_.until([this] { return phase_ == Phase::seated || phase_ == Phase::absent; }, patience);
  match_.break_off_if_troubled();
  if (failure_) throw BrokeOff(*failure_);
  if (phase_ == Phase::connecting)
    throw BrokeOff(profile_.join_steps.back().name + ": no response to the handshake", true);
  if (phase_ == Phase::greeted) throw BrokeOff(greeter_.place(profile_) + ": no message matched its `await`", true);
}

Task Seat::leave() {
  if (!seated()) co_return;
  set_reading(true);
  phase_ = Phase::leaving;
  link_->send_control(Opcode::close, normal_closure);
  // The server's own close shows that it has read all that came before.
  if (!co_await match_.until([this] { return phase_ == Phase::absent; }, patience / 4)) on_closed(dropped);
  link_.reset();
}

void Seat::on_response(const Response& response) {
  if (response.status != 101) {
    failure_.emplace(fmt::format("{}: status {}", profile_.join_steps.back().name, response.status),
                     is_gateway_error(response.status));
    phase_ = Phase::absent;
    return;
  }
  phase_ = Phase::greeted;
  greeter_ = {};
  greeter_.on_sent = [this](std::string_view payload) {
    match_.log.transcribe(index_, true, legible(profile_.dialect, payload));
  };
  greeter_.start(profile_, match_.variables.at(index_), *link_);
  if (greeter_.done(profile_)) take_seat();
}

void Seat::on_failure(const std::string& cause) {
  failure_.emplace(profile_.join_steps.back().name + ": " + cause, true);
  phase_ = Phase::absent;
}

void Seat::take_seat() {
  const json::object& variables = match_.variables.at(index_);
  if (const json::value* me = variables.if_contains("me");
      me != nullptr && !me->is_null() && index_ != spectator_seat) {
    if (const auto was = std::exchange(match_.views.at(index_).me, text_of(*me)); was && was != text_of(*me))
      failure_.emplace("a reconnect gave another seat; if this server takes nobody back, set `reconnects = false`",
                       false);
  }
  has_sat_ = true;
  const json::value* last = variables.if_contains("last_seq");
  const bool told = last != nullptr && last->is_int64() && static_cast<double>(last->get_int64()) <= profile_.seq.high;
  const std::int64_t last_seq = told ? last->get_int64() : highest_accepted_;
  next_seq_ = std::max(next_seq_, last_seq + 1);
  // A new spectator connection starts afresh, where a seat's numbers outlive its connections.
  if (index_ == spectator_seat) highest_accepted_ = highest_sent_ = last_seq;
  outstanding_ = Outstanding(profile_.reply, last_seq);
  spoke_at_ = match_.now();
  phase_ = Phase::seated;
}

std::vector<Parcel> Seat::pack(const Step& step, std::size_t step_index, bool chore) {
  if (static_cast<double>(next_seq_ + std::ssize(step.calls)) > profile_.seq.high)
    throw BrokeOff("the seat has run out of sequence numbers", false);
  std::vector<std::string> payloads = compose(step, match_.situation(index_), next_seq_);
  next_seq_ += std::ssize(step.calls);
  std::vector<Parcel> parcels;
  parcels.reserve(payloads.size());
  for (std::string& payload : payloads) {
    parcels.push_back(pack_payload({.step = step_index,
                                    .payload = std::move(payload),
                                    .framing = step.framing,
                                    .carries_call = !step.calls.empty(),
                                    .chore = chore}));
  }
  return parcels;
}

std::optional<Parcel> Seat::pack_again(const Parcel& model) {
  const Order& order = model.orders.front();
  const std::string& payload = model.message->payload;
  if (model.orders.size() != 1 || !order.seq || profile_.dialect.binary() ||
      static_cast<double>(next_seq_) >= profile_.seq.high)
    return std::nullopt;
  const std::string used = std::to_string(*order.seq);
  const std::string next = std::to_string(next_seq_);
  const std::size_t at = payload.find(used);
  if (at == std::string::npos || at != payload.rfind(used) || used.size() != next.size()) return std::nullopt;
  auto message = std::make_shared<Message>(*model.message);
  message->payload.replace(at, next.size(), next);
  Parcel parcel{message, model.orders};
  parcel.orders.front().message = message;
  parcel.orders.front().seq = highest_sent_ = next_seq_++;
  return parcel;
}

Parcel Seat::pack_payload(Message message) {
  message.seat = index_;
  Parcel parcel{.orders = read_outgoing(message, match_.situation(index_))};
  parcel.orders.front().bytes = message.payload.size();
  parcel.message = std::make_shared<const Message>(std::move(message));
  for (Order& order : parcel.orders) {
    order.message = parcel.message;
    classify(order);
  }
  return parcel;
}

Parcel Seat::pack_ping(std::size_t step_index) {
  json::object values = match_.variables.at(index_);
  values["n"] = ++pings_sent_;
  return pack_payload({.step = step_index, .payload = utter(profile_.dialect, {.shape = profile_.ping}, values)});
}

Parcel Seat::pack_barrier() {
  if (profile_.sync) {
    std::vector<Parcel> parcels = pack({.action = Action::send, .calls = {*profile_.sync}}, 0, true);
    if (!parcels.empty()) return std::move(parcels.front());
  }
  if (!profile_.query) return pack_control(Opcode::ping, 0, true);
  const std::string payload = utter(profile_.dialect, profile_.query->send, match_.variables.at(index_));
  auto message = std::make_shared<const Message>(
      Message{.seat = index_, .payload = payload, .legible = legible(profile_.dialect, payload), .chore = true});
  return {message,
          {{.kind = Order::Kind::query,
            .message = message,
            .expects_answer = false,
            .limits = {profile_.promises.shared_limit, none},
            .bytes = payload.size()}}};
}

Parcel Seat::pack_control(Opcode opcode, std::size_t step_index, bool chore) {
  auto message = std::make_shared<const Message>(Message{.seat = index_,
                                                         .step = step_index,
                                                         .payload = std::to_string(++pings_sent_),
                                                         .opcode = opcode == Opcode::ping ? "ping" : "pong",
                                                         .chore = chore});
  Order order{.kind = Order::Kind::ping_frame,
              .message = message,
              .seq = pings_sent_,
              .expects_answer = false,
              .bytes = message->payload.size()};
  classify(order);
  return {message, {order}, opcode};
}

// Adds what the seat's role and history say of an order, and the buckets that it draws on.
void Seat::classify(Order& order) {
  const Promises& promises = profile_.promises;
  if (order.kind == Order::Kind::ping || order.kind == Order::Kind::ping_frame) {
    order.limits = {promises.ping_limit, none};
    return;
  }
  const Command* command = order.command == none ? nullptr : &profile_.commands[order.command];
  order.limits = {promises.shared_limit, none};
  if (command != nullptr && command->limit != none) order.limits = {command->limit, promises.shared_limit};
  order.coalesced = command != nullptr && command->coalesced;
  if (order.repeats_key) return;
  if (order.seq && *order.seq <= highest_sent_) {
    order.doubtful = true;
    if (*order.seq <= highest_accepted_ && promises.replay_refused) order.foul = Foul::stale;
  }
  if (command != nullptr && index_ == spectator_seat && !command->open_to_spectators) order.foul = Foul::role;
  if (order.foul >= Foul::stale) order.slot.clear();
  highest_sent_ = std::max(highest_sent_, order.seq.value_or(0));
  next_seq_ = std::max(next_seq_, highest_sent_ + 1);
}

void Seat::send(Parcel parcel) {
  const Message& message = *parcel.message;
  const Time now = match_.now();
  if (message.framing == Framing::fragmented_around_ping) {
    parcel.orders.insert(parcel.orders.begin(),
                         {.kind = Order::Kind::ping_frame,
                          .message = std::make_shared<const Message>(Message{.seat = index_, .chore = true}),
                          .expects_answer = false,
                          .limits = {profile_.promises.ping_limit, none}});
  }
  allowance_.on_sent(parcel.orders, now);
  for (Order& order : parcel.orders) {
    order.sent_at = now;
    closure_.offended |= !order.within_rate;
    outstanding_.add(std::move(order));
  }
  if (message.fault != Fault::sound && !closure_.faulty) closure_.faulty = parcel.message;
  closure_.excused |= message.irregular;
  if (!message.chore) closure_.last = parcel.message;
  match_.log.transcribe(index_, true, describe(message));
  if (parcel.opcode != Opcode::text) return link_->send_control(parcel.opcode, message.payload);
  spoke_at_ = now;
  link_->send(message.payload, message.framing);
}

void Seat::on_message(std::string_view payload) {
  const Dialect& dialect = profile_.dialect;
  if (phase_ == Phase::absent || !match_.trouble.empty() || answer_heartbeat(dialect, payload, *link_)) return;
  bytes_heard_ += std::ssize(payload);
  match_.log.transcribe(index_, false, dialect.binary() ? std::string_view(legible(dialect, payload)) : payload);
  if (is_farewell(dialect, payload)) return on_closed(closed_without_code);
  json::object& variables = match_.variables.at(index_);
  if (phase_ == Phase::greeted) {
    if (const auto fault = greeter_.hear(payload, match_, variables, *link_)) failure_.emplace(*fault, false);
    if (greeter_.done(profile_)) take_seat();
  }

  const Unwrapped message = unwrap(dialect, payload);
  const json::value* me = variables.if_contains("me");
  const Update update = read_update(profile_, message, me == nullptr ? "" : text_of(*me));
  for (const auto& [name, value] : update.captures) variables[name] = value;
  if (update.has_state) update_view(update);
  Heard heard{index_, match_.now(), message.text.empty() ? payload : message.text, &update};
  std::vector<Order> settled = outstanding_.read(heard);
  match_.referee.heard(heard);
  if (match_.referee.overwhelmed()) match_.trouble = "the match's entities have outgrown the limit of 4 MiB";
  settle(std::move(settled));
}

void Seat::update_view(const Update& update) {
  View& view = match_.views.at(index_);
  const bool delta = profile_.state.gone && view.current;
  if (!delta) view.entities.clear();
  for (const std::string& id : update.gone) {
    for (int group = 0; group < std::ssize(profile_.state.groups); ++group) view.entities.erase({group, id});
  }
  for (const auto& entity : update.entities) view.entities[entity->key] = entity;
  if (update.turn || !delta) view.turn = update.turn;
  overlay(view.balances, update.balances, delta);
  overlay(view.values, update.values, delta);
  view.current = true;
}

void Seat::on_pong(std::string_view payload) {
  std::int64_t number = 0;
  std::from_chars(payload.data(), payload.data() + payload.size(), number);
  settle(outstanding_.read_pong(number));
}

void Seat::settle(std::vector<Order> orders) {
  for (Order& order : orders) {
    order.settled_at = match_.now();
    allowance_.on_settled(order);
    if (obeyed(order) && !order.repeats_key) highest_accepted_ = std::max(highest_accepted_, order.seq.value_or(0));
    closure_.offended |= order.foul >= Foul::stale;
    if (match_.on_settled) match_.on_settled(order);
    match_.referee.settled(std::move(order));
  }
}

void Seat::on_fault(const std::string& cause) {
  match_.trouble = cause;
  excuse();
}

void Seat::on_closed(int ending) {
  // After a farewell, the socket's own end is no news.
  if (phase_ == Phase::absent) return;
  const Phase was = std::exchange(phase_, Phase::absent);
  ending_ = ending;
  match_.log.transcribe(index_, false, "(" + describe_endings({ending}) + ")");
  if (was == Phase::greeted)
    failure_.emplace(greeter_.place(profile_) + ": it ended in " + describe_endings({ending}), ending == dropped);
  settle(outstanding_.abandon(true));
  if (was != Phase::seated && was != Phase::leaving) return;
  closure_.at = match_.now();
  closure_.ending = ending;
  closure_.silence = closure_.at - spoke_at_;
  closure_.excused |= was == Phase::leaving;
  match_.referee.closed(closure_);
}

void Seat::report_survival() {
  closure_.at = match_.now();
  closure_.ending = ignored;
  match_.referee.closed(closure_);
  closure_.faulty.reset();
  excuse();
}

void Seat::set_reading(bool reading) {
  if (!reading) excuse();
  if (std::exchange(reading_, reading) != reading && link_) link_->set_reading(reading);
}

}  // namespace foulplay
