#pragma once

#include <functional>

#include "harness/model/rules.hpp"

namespace foulplay {

// What can be tried on one WebSocket connection, with no knowledge of the game.
struct Trial {
  enum class Demand : std::uint8_t {
    survive,  // Whatever it answers.
    refuse_handshake,
    accept_handshake,
    fail_connection,  // RFC 6455 7.1.7; `code` is what it should close with.
    answer_close,
    answer_ping,      // `code` is how many bytes of `ping_payload` the pong must have.
    reject_nonsense,  // Good practice alone.
    cut_off_flood,    // Likewise, unless it has `waves`.
  };
  // How we end it, where that is part of the trial.
  enum class Parting : std::uint8_t { stay, drop, reset, half_close };
  // The frames are sent so many times. Each wave is more than a window tolerates.
  struct Waves {
    int count = 0;
    Time period = 0;
    Time window = 0;
  };

  std::string name;
  Demand demand = Demand::survive;
  Rule rule = "server.alive";
  std::string shown;  // What was sent, for a report.
  std::string frames;
  int code = 0;
  std::function<void(std::string&)> corrupt_handshake;
  Parting parting = Parting::stay;
  Time silence = 0;       // Before the parting.
  bool ahead = false;     // It does not wait for the handshake's answer.
  bool deflates = false;  // It offers permessage-deflate, and goes on only if that is agreed.
  bool chopped = false;   // Its frames leave a byte at a time.
  Waves waves;
  std::string family;  // Trials that a server is likely to handle in one place.
};

inline std::string ping_payload(std::size_t bytes) { return std::string(bytes, '\xFE'); }

// What came of a trial.
struct Attempt {
  std::optional<int> status;
  std::string failure;  // Why no response came, or what was illegal in the server's frames.
  bool wrong_accept = false;
  std::string unoffered;  // The header by which it agreed to a subprotocol or an extension that was not offered.
  bool played = false;    // Its frames went out at the stage that they were meant for, to a server that was reading.
  bool early = false;     // That stage lies before the end of the joining.
  bool flooded = false;   // Every wave was read in time.
  std::optional<int> ending;
  std::optional<std::string> pong;  // The last that was not for a barrier of ours.
  int barriers_passed = 0;

  bool opened() const { return status == 101; }
};

}  // namespace foulplay
