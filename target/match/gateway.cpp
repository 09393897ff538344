#include "target/match/gateway.hpp"

#include "target/flaws/flaws.hpp"
#include "target/match/frames.hpp"

namespace target::match {

using ingress::Conduct;
using ingress::from_ms;
using ingress::Message;
using ingress::Micros;
using ingress::Wire;

ConnectionId Gateway::open(Peer& peer, Wire wire, Micros now) {
  const ConnectionId id = ++last_id_;
  connections_[id] = {&peer, wire, now, now};
  if (std::ssize(connections_) > limits_.max_connections) close(id, CloseCode::overloaded, now);
  return id;
}

void Gateway::receive(ConnectionId id, std::string_view payload, bool binary, Micros now) {
  const auto found = connections_.find(id);
  if (found == connections_.end()) return;
  if (payload.size() > limits_.readable_bytes()) return close(id, CloseCode::too_big, now);
  const bool wrong_kind = binary != (found->second.wire == Wire::binary);
  if (wrong_kind && !flawed(Flaw::binary_read_as_text)) return close(id, CloseCode::wrong_kind, now);
  found->second.heard_at = now;
  if (const auto code = handle(id, found->second, payload, now)) close(id, *code, now);
}

std::optional<CloseCode> Gateway::handle(ConnectionId id, Connection& connection, std::string_view payload,
                                         Micros now) {
  const Message& message = decoder_.message();
  if (!decoder_.decode(payload, connection.wire)) {
    const bool delivered =
        flawed(Flaw::malformed_delivers_prefix) || (flawed(Flaw::cut_batch_delivers_prefix) && message.cut_short);
    if (delivered && connection.gate) {
      connection.gate->admit(message, payload.size(), *connection.channel, now);
    }
    if (flawed(Flaw::malformed_not_closed)) return std::nullopt;
    return CloseCode::malformed;
  }
  const bool seated = connection.gate != nullptr;
  if (seated == (message.type == Message::Type::hello)) return CloseCode::protocol_error;
  if (!seated) return greet(id, connection, message.token, now);

  commands_read_ += message.commands.size();
  const bool ping = message.type == Message::Type::ping;
  const Conduct conduct = ping ? connection.gate->ping(payload.size(), now)
                               : connection.gate->admit(message, payload.size(), *connection.channel, now);
  if (conduct == Conduct::abusive) return CloseCode::abuse;
  if (ping && conduct == Conduct::fair) {
    const std::int64_t tick = connection.pass.room->tick->load(std::memory_order_relaxed);
    connection.peer->send(spelling_of(connection.wire).pong(message.ping_number, tick));
  }
  return std::nullopt;
}

std::optional<CloseCode> Gateway::greet(ConnectionId id, Connection& connection, std::string_view token, Micros now) {
  const auto pass = lobby_.check(token);
  if (!pass) return CloseCode::bad_token;
  Lobby::Room& room = *pass->room;
  if (pass->seat == engine::nobody) {
    if (room.spectators == limits_.max_spectators) return CloseCode::overloaded;
    ++room.spectators;
    connection.gate = std::make_shared<ingress::Gate>(limits_, commands::Role::spectator, exchange_.refusals, now);
  } else {
    Lobby::Seat& seat = room.seats[pass->seat];
    if (!flawed(Flaw::old_connection_stays)) close(seat.connection, CloseCode::seat_taken, now);
    if (seat.gate) {
      seat.gate->on_reconnect(now);
    } else {
      seat.gate = std::make_shared<ingress::Gate>(limits_, commands::Role::player, exchange_.refusals, now);
    }
    seat.connection = id;
    connection.gate = seat.gate;
  }
  ++room.connections;
  connection.pass = *pass;
  connection.channel = std::make_shared<ingress::Channel>(limits_.ring_bytes);
  exchange_.notices.post(
      {room.id, Joined{id, pass->seat, connection.gate->highest_seq(), connection.channel, connection.wire}});
  return std::nullopt;
}

void Gateway::receive_ping_or_pong(ConnectionId id, std::size_t bytes, Micros now) {
  const auto found = connections_.find(id);
  if (found == connections_.end() || !found->second.gate) return;
  if (found->second.gate->ping(bytes, now) == Conduct::abusive) close(id, CloseCode::abuse, now);
}

void Gateway::close(ConnectionId id, CloseCode code, Micros now) {
  const auto found = connections_.find(id);
  if (found == connections_.end()) return;
  found->second.peer->close(code);
  lose(id, code, now);
}

void Gateway::lose(ConnectionId id, std::optional<CloseCode> code, Micros now) {
  const auto lost = connections_.extract(id);
  if (lost.empty()) return;
  if (code) ++closes_[*code];
  const auto [room, seat] = lost.mapped().pass;
  if (room == nullptr) return;
  if (seat == engine::nobody) --room->spectators;
  --room->connections;
  room->empty_since = now;
  exchange_.notices.post({room->id, Left{id}});
}

std::optional<CloseCode> Gateway::overdue(Connection& connection, Micros now) const {
  const Micros silence = now - connection.heard_at;
  const bool awaiting_hello = !connection.gate || flawed(Flaw::hello_timer_keeps_running);
  if (awaiting_hello && silence >= from_ms(limits_.hello_timeout_ms)) return CloseCode::no_hello;
  if (silence >= from_ms(limits_.idle_timeout_ms)) return CloseCode::idle;
  if (flawed(Flaw::slow_reader_unbounded)) return std::nullopt;
  const auto unsent = static_cast<std::int64_t>(connection.peer->unsent_bytes());
  if (unsent == 0) connection.drained_at = now;
  if (unsent > limits_.backlog_bytes || now - connection.drained_at >= from_ms(limits_.stall_ms))
    return CloseCode::overloaded;
  return std::nullopt;
}

void Gateway::flush(Micros now) {
  for (auto next = connections_.begin(); next != connections_.end();) {
    auto& [id, connection] = *next++;
    if (const auto code = overdue(connection, now)) close(id, *code, now);
  }
  lobby_.remove_abandoned(now);
  exchange_.deliveries.collect(deliveries_);
  for (Delivery& delivery : deliveries_) {
    const auto found = connections_.find(delivery.connection);
    if (found != connections_.end()) found->second.peer->send(std::move(delivery.payload));
  }
}

void Gateway::shut_down(Micros now) {
  while (!connections_.empty()) close(connections_.begin()->first, CloseCode::shutting_down, now);
}

}  // namespace target::match
