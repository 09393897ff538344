#pragma once

#include "harness/model/rules.hpp"
#include "harness/transport/http.hpp"

// What can be tried on a WebSocket server with no knowledge of its game.
namespace foulplay {

struct Trial {
  enum class Demand : std::uint8_t {
    survive,  // Whatever it answers.
    refuse_handshake,
    accept_handshake,
    fail_connection,  // RFC 6455 7.1.7; `code` is what it should close with.
    answer_close,
    answer_ping,      // `code` is how many bytes of `ping_payload` the pong must have.
    reject_nonsense,  // Good practice alone.
    cut_off_flood,    // Likewise.
  };

  std::string name;
  Demand demand = Demand::survive;
  Rule rule = "server.alive";
  std::string shown;  // What was sent, for a report.
  std::string frames;
  int code = 0;
  std::function<void(std::string&)> corrupt_handshake;
  bool hangs_up = false;  // We drop the socket as soon as it is sent.
};

inline std::string ping_payload(std::size_t bytes) { return std::string(bytes, '\xFE'); }

std::vector<Trial> handshake_trials();
std::vector<Trial> frame_trials();
// A message of so many bytes: whole, or as a first fragment that the game never gets to see.
Trial size_trial(std::size_t bytes, bool whole);

}  // namespace foulplay
