#pragma once

#include "harness/model/address.hpp"
#include "harness/model/time.hpp"
#include "harness/transport/frames.hpp"
#include "harness/transport/http.hpp"

// What a driver provides: sockets and a real clock, or a core in this process and a fake one.
namespace foulplay {

// Never called from within a call to the link, and never once the link is destroyed.
class Listener {
 public:
  virtual ~Listener() = default;
  // Status 101 opens a WebSocket; any other ends the link.
  virtual void on_response(const Response& response) = 0;
  // No response came.
  virtual void on_failure(const std::string& cause) = 0;
  virtual void on_message(std::string_view /*payload*/) {}
  virtual void on_pong(std::string_view /*payload*/) {}
  // The server sent what is illegal or past our limits. We drop the connection, and `on_closed` follows.
  virtual void on_fault(const std::string& /*cause*/) {}
  virtual void on_closed(int /*ending*/) {}
};

class Link {
 public:
  virtual ~Link() = default;
  virtual void send(std::string_view payload, Framing framing) = 0;
  virtual void send_control(Opcode opcode, std::string_view payload) = 0;
  // Bytes that are frames already. Only a socket has a use for them.
  virtual void send_frames(std::string_view /*bytes*/) {}
  // Likewise these two. The first discards what is unsent, and the second is the last thing to be sent.
  virtual void reset() {}
  virtual void half_close() {}
  virtual void set_reading(bool reading) = 0;
  // From now on, what comes wakes nobody, and is read by `Network::catch_up`, with the time at which it came.
  virtual void read_at_leisure() {}
  virtual std::size_t unsent_bytes() const { return 0; }
  // By the compression of the message in hand.
  virtual int bytes_saved() const { return 0; }
};

struct LinkOptions {
  bool upgrade = false;
  bool binary = false;
  bool small_receive_buffer = false;
  bool stubborn = false;      // Stays connected after the server's close frame.
  bool holds_socket = false;  // Keeps it open even once the server has refused or ended it.
};

class Network {
 public:
  virtual ~Network() = default;
  virtual Time now() const = 0;
  // When the event in hand came in. It spares a look at the clock for each message of a batch.
  virtual Time event_time() const { return now(); }
  // Reads the links that are at leisure. A wake-up costs more than a message does.
  virtual void catch_up() {}
  // Where a request with a path goes.
  virtual const Address& home() const = 0;
  // For servers that make a room of whatever name a client asks for.
  virtual std::string new_match_name() = 0;
  virtual std::unique_ptr<Link> open(const Request& request, LinkOptions options, Listener& listener) = 0;
};

// Something that a driver runs: it is polled after every event on its links, and at its deadline.
class Actor {
 public:
  virtual ~Actor() = default;
  virtual void poll() = 0;
  virtual Time deadline() const = 0;
  virtual bool done() const = 0;
};

}  // namespace foulplay
