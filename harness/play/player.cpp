#include "harness/play/player.hpp"

#include "harness/codec/functions.hpp"
#include "harness/state/events.hpp"
#include "harness/state/updates.hpp"

namespace foulplay {
namespace {

constexpr std::string_view normal_closure = "\x03\xE8";

}  // namespace

Player::Player(int index, Match& match, Roles cast)
    : Client(match.profile),
      eyes(index),
      index_(index),
      cast_(cast),
      match_(match),
      profile_(match.profile),
      allowance_(profile_),
      highest_sent_(session_.highest_accepted) {}

Task Player::join(bool small_receive_buffer) {
  if (has_sat_ && !profile_.reconnects) throw SeatLost();
  link_.reset();
  if (has_sat_) co_await log_in_again(match_, cast_, variables());
  ending_.reset();
  away = has_asked_ = false;
  reading_ = true;
  clear_record();
  match_.record(Connecting{index_, &variables()});
  co_await dial(match_, {.small_receive_buffer = small_receive_buffer}, index_ == guest_seat);
  co_await await_seat(match_);
  match_.break_off_if_troubled();
}

Task Player::leave() {
  if (!seated()) co_return;
  set_reading(true);
  session_.leave();
  link_->send_control(Opcode::close, normal_closure);
  // The server's own close shows that it has read all that came before.
  if (!co_await match_.until([this] { return session_.stage() == Session::Stage::absent; }, patience / 4))
    on_closed(dropped);
  link_.reset();
}

Task Player::log_out() {
  if (seated() && profile_.logout) transmit(utter(profile_.dialect, adapter(), *profile_.logout, variables()), true);
  co_await leave();
}

Task Player::drop(Departure how) {
  // So that what has been sent is on its way.
  co_await match_.sleep_until(match_.now() + from_ms(1));
  if (!seated()) co_return;
  session_.leave();
  if (how == Departure::reset) link_->reset();
  if (how == Departure::half_close) link_->half_close();
  if (how == Departure::linger) link_->send_control(Opcode::close, normal_closure);
  how > Departure::reset ? link_->set_reading(false) : link_.reset();
  on_closed(dropped);
  // So that the others find it gone.
  if (how >= Departure::reset) co_await match_.sleep_until(match_.now() + from_ms(5) + match_.slowest_barrier);
}

void Player::on_response(const Response& response) {
  Client::on_response(response);
  match_.adapters.at(index_) = adapter();
}

void Player::transmit(const Message& message, bool greeting) {
  if (greeting) match_.record(Said{index_, true, describe(message)});
  Client::transmit(message, greeting);
}

void Player::on_greeted(const std::optional<std::string>& fault) {
  Client::on_greeted(fault);
  const std::optional<std::string> was = match_.views.at(index_).me;
  if (seated() || !has_sat_) match_.record(Identified{index_, &variables()});
  if (!seated()) return;
  if (std::exchange(has_sat_, true) && was && was != match_.views.at(index_).me)
    Client::on_greeted("a reconnect gave another seat; if this server takes nobody back, set `reconnects = false`");
  // A new spectator connection starts afresh, where a seat's numbers outlive its connections.
  if (index_ == spectator_seat) session_.highest_accepted = highest_sent_ = session_.resumed_at;
  spoke_at_ = match_.now();
}

void Player::send(Parcel parcel) {
  const Message& message = *parcel.message;
  const Time now = match_.now();
  if (message.framing == Framing::fragmented_around_ping) {
    parcel.orders.insert(parcel.orders.begin(),
                         {.kind = Order::Kind::ping_frame,
                          .message = std::make_shared<const Message>(Message{.seat = index_, .chore = true}),
                          .expects_answer = false,
                          .charge = {{profile_.promises.ping_limit, none}}});
  }
  // Libraries have caps of their own on pings, so a burst of them that no promise covers may end in any way.
  constexpr int harmless_pings = 16;
  if (message.framing == Framing::fragmented_around_ping || (!message.opcode.empty() && !message.chore))
    closure_.excused |= ++pings_in_round_ > harmless_pings && profile_.promises.ping_limit == none;
  ++match_.sent_in_round;
  allowance_.on_sent(parcel.orders, now);
  for (Order& order : parcel.orders) {
    order.sent_at = now;
    has_asked_ |= order.kind == Order::Kind::query;
    if (order.kind == Order::Kind::command) reconsider(*order.invocation, match_.situation(index_, eyes));
    closure_.offended |= !order.charge.within_rate;
    session_.outstanding.add(std::move(order));
  }
  if (message.fault != Fault::sound && !closure_.faulty) closure_.faulty = parcel.message;
  closure_.excused |= message.irregular;
  if (!message.chore) closure_.last = parcel.message;
  match_.record(Said{index_, true, describe(message)});
  if (parcel.opcode != Opcode::text) return link_->send_control(parcel.opcode, message.payload);
  spoke_at_ = now;
  link_->send(message.payload, message.framing);
}

void Player::on_message(std::string_view payload) {
  // A backlog is promised in bytes on the wire.
  bytes_heard_ += std::ssize(payload) - link_->bytes_saved();
  if (match_.trouble.empty()) session_.hear(payload, *this);
}

void Player::on_frame(std::string_view frame, std::span<const std::string> messages) {
  match_.largest_message = std::max(match_.largest_message, frame.size());
  match_.transcribe(index_, frame, messages);
}

const Update& Player::read(const Unwrapped& message) {
  const json::value* me = variables().if_contains("me");
  update_ = read_update(profile_, message, me == nullptr ? "" : text_of(*me));
  match_.pushes_answers |= update_.answers_query && has_asked_ && !asked_blindly_ && session_.outstanding.empty();
  return update_;
}

void Player::on_heard(Heard& heard) {
  heard.seat = index_;
  heard.at = match_.now();
  update_.answers_query |= asked_blindly_;
  for (const auto& [name, value] : heard.update->captures) {
    if (profile_.secrets.contains(name)) match_.keep_secret(secret_text(value));
  }
  match_.record(std::move(heard));
}

void Player::ask_blindly(Parcel query) {
  query.orders.front().expects_answer = false;
  send(std::move(query));
  asked_blindly_ = true;
}

void Player::hear_fetched(std::string_view body) {
  match_.record(Said{index_, false, body});
  Heard heard{.text = body, .update = &read({body})};
  // It is no answer to anything on the socket.
  update_.answers.clear();
  update_.answers_query = true;
  on_heard(heard);
}

void Player::on_settled(Pending& pending) {
  Order& order = *pending.order;
  order.settled_at = match_.now();
  order.answered = pending.answered;
  order.lost = pending.lost;
  order.outcome = pending.outcome;
  if (pending.refusal != nullptr) order.reason = pending.refusal->reason;
  if (order.answered && order.kind == Order::Kind::command) order.tick = update_.tick;
  if (order.answered && order.message->chore)
    match_.slowest_barrier = std::max(match_.slowest_barrier, order.settled_at - order.sent_at);
  put_off_ |= order.message->chore && order.outcome == Outcome::throttled;
  allowance_.on_settled(order);
  if (obeyed(order) && !order.call().ambiguous)
    session_.highest_accepted = std::max(session_.highest_accepted, order.seq.value_or(0));
  closure_.offended |= order.call().foul >= Foul::stale;
  if (obeyed(order) && order.call().command != none) {
    const Update own = read_obeyed(profile_.state, profile_.commands[order.call().command].name, order.call().args,
                                   match_.views.at(index_).me.value_or(""));
    if (own.has_state) match_.record(Heard{.seat = index_, .at = order.settled_at, .update = &own});
  }
  if (match_.on_settled) match_.on_settled(order);
  match_.record(std::move(order));
}

void Player::on_fault(const std::string& cause) {
  match_.trouble = cause;
  Client::on_greeted(seated() ? std::nullopt : std::optional(cause));
  excuse();
}

void Player::on_closed(int ending) {
  const Session::Stage was = session_.stage();
  // After a farewell, the socket's own end is no news.
  if (was == Session::Stage::absent) return;
  ending_ = ending;
  match_.record(Said{index_, false, "(" + describe_endings({ending}) + ")"});
  if (was == Session::Stage::greeting) fail("it ended in " + describe_endings({ending}), ending == dropped);
  session_.end(*this);
  if (was == Session::Stage::greeting) return;
  closure_.at = match_.now();
  closure_.ending = ending;
  closure_.silence = closure_.at - spoke_at_;
  closure_.excused |= was == Session::Stage::leaving || (ending == dropped && match_.may_be_swamped());
  match_.record(closure_);
}

void Player::report_survival() {
  closure_.at = match_.now();
  closure_.ending = ignored;
  match_.record(closure_);
  closure_.faulty.reset();
  excuse();
}

void Player::set_reading(bool reading) {
  if (!reading) excuse();
  if (std::exchange(reading_, reading) != reading && link_) link_->set_reading(reading);
}

}  // namespace foulplay
