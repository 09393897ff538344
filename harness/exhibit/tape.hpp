#pragma once

#include "harness/model/result.hpp"
#include "harness/transport/network.hpp"

// All that went over the wire in one play.
namespace foulplay {

struct WireEvent {
  enum class Type : std::uint8_t {
    request,
    upgrade,
    raw_request,
    send,
    frames,
    drop,
    reset,
    half_close,
    deafness,
    response,
    message,
    closed
  };

  Type type = Type::send;
  int link = 0;
  Time at = 0;
  std::string text;  // A payload, a body, or a request's whole text.
  std::string method;
  std::string target;
  Headers headers;
  int number = 0;        // A status, a close code, or an opcode.
  std::string unmasked;  // What a `frames` carries.

  bool is_heard() const { return type >= Type::response; }
};

struct Take {
  std::vector<WireEvent> tape;
  std::size_t case_begins = 0;  // Where the joining and the lobby end.
  bool is_whole = true;
  PlayResult result;
};

// Plays each on a fresh match, a few at a time.
std::vector<Take> play_taped(const Profile& profile, const Address& address, std::span<const Scenario> scenarios,
                             Time deadline);

}  // namespace foulplay
