#pragma once

#include "target/match/lobby.hpp"

namespace target::match {

enum class CloseCode : std::uint16_t {
  shutting_down = 1001,
  protocol_error = 1002,
  wrong_kind = 1003,
  malformed = 1007,
  abuse = 1008,
  too_big = 1009,
  overloaded = 1013,
  seat_taken = 4000,
  idle = 4001,
  no_hello = 4002,
  bad_token = 4003,
};

// One WebSocket connection, as whatever hosts the core provides it. No call may re-enter the gateway.
class Peer {
 public:
  virtual ~Peer() = default;
  virtual void send(std::string payload) = 0;
  virtual void close(CloseCode code) = 0;
  virtual std::size_t unsent_bytes() const = 0;
};

struct HttpAnswer {
  unsigned status = 200;
  std::string body;
  std::string_view content_type = "application/json";
};

// The network thread's half of the core. It forgets a connection as soon as it closes it, and ignores ids that it
// does not know.
class Gateway {
 public:
  Gateway(const ingress::Limits& limits, Exchange& exchange, TokenSource tokens)
      : limits_(limits), exchange_(exchange), lobby_(limits, exchange, std::move(tokens)) {}

  HttpAnswer serve(std::string_view method, std::string_view path, std::string_view body, ingress::Micros now);

  ConnectionId open(Peer& peer, ingress::Wire wire, ingress::Micros now);
  void receive(ConnectionId id, std::string_view payload, bool binary, ingress::Micros now);
  void receive_ping_or_pong(ConnectionId id, std::size_t bytes, ingress::Micros now);
  // The host lost the connection, or has itself sent `code`.
  void lose(ConnectionId id, std::optional<CloseCode> code, ingress::Micros now);

  // After each tick: applies the time limits, and sends what the tick made.
  void flush(ingress::Micros now);
  void shut_down(ingress::Micros now);

  const ingress::Limits& limits() const { return limits_; }

 private:
  struct Connection {
    Peer* peer = nullptr;
    ingress::Wire wire = ingress::Wire::json;
    ingress::Micros heard_at = 0;
    ingress::Micros drained_at = 0;
    Lobby::Pass pass;
    std::shared_ptr<ingress::Gate> gate;  // Null before hello.
    std::shared_ptr<ingress::Channel> channel;
  };

  std::optional<CloseCode> handle(ConnectionId id, Connection& connection, std::string_view payload,
                                  ingress::Micros now);
  std::optional<CloseCode> greet(ConnectionId id, Connection& connection, std::string_view token, ingress::Micros now);
  std::optional<CloseCode> overdue(Connection& connection, ingress::Micros now) const;
  void close(ConnectionId id, CloseCode code, ingress::Micros now);
  HttpAnswer create_match(std::string_view body, ingress::Micros now);
  std::string metrics() const;

  const ingress::Limits& limits_;
  Exchange& exchange_;
  Lobby lobby_;
  ingress::Decoder decoder_;
  ConnectionId last_id_ = 0;
  std::size_t commands_read_ = 0;
  std::map<ConnectionId, Connection> connections_;
  std::vector<Delivery> deliveries_;
  std::map<CloseCode, std::int64_t> closes_;
};

}  // namespace target::match
