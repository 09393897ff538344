#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "harness/transport/http.hpp"

namespace foulplay {

// A server's logic with no socket and no clock, for the in-process driver. Each scenario gets a new one.
class Core {
 public:
  // One WebSocket connection. It outlives the core.
  class Client {
   public:
    virtual ~Client() = default;
    virtual void send(std::string_view text) = 0;
    // The core hears no more of a client that it has closed.
    virtual void close(int code) = 0;
    // Output that the client has not read, beyond what socket buffers would hold.
    virtual std::size_t unsent_bytes() const = 0;
  };

  virtual ~Core() = default;

  virtual Response serve(const Request& /*request*/) { return {404}; }
  // Returns the handshake's status: 101 to accept.
  virtual int connect(Client& client, const Request& request) = 0;
  virtual void receive(Client& client, std::string_view payload, bool binary) = 0;
  // The driver sends the pong itself.
  virtual void receive_ping_or_pong(Client& /*client*/, std::size_t /*bytes*/) {}
  virtual void disconnect(Client& client) = 0;

  // Sets the clock, in microseconds from 0, and does whatever is due. Returns when something is next due.
  virtual std::int64_t advance(std::int64_t /*now_us*/) { return INT64_MAX; }

  // After a scenario: empty if a replay of what happened gives the same world; otherwise, how it differs.
  // Without a value, the core cannot say.
  virtual std::optional<std::string> replay_difference() { return std::nullopt; }
};

// Defined by the library that is given to foulplay_add_fuzzer.
std::unique_ptr<Core> make_core();

}  // namespace foulplay
