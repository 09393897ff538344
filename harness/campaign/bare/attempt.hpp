#pragma once

#include "harness/campaign/bare/trial.hpp"
#include "harness/model/address.hpp"
#include "harness/model/result.hpp"

namespace foulplay {

// What came of one trial, on a connection of its own.
struct Attempt {
  std::optional<int> status;
  std::string failure;  // Why no response came, or what was illegal in the server's frames.
  Headers headers;
  std::optional<int> ending;
  std::optional<std::string> pong;  // The last that was not for our own barrier.
  bool passed_barrier = false;      // It answered a ping that followed the trial.
  std::vector<TranscriptLine> transcript;

  bool opened() const { return status == 101; }
};

// Waits for a close, or for the barrier to be passed, but no longer than `limit`.
Attempt attempt(const Address& address, const Headers& headers, const Trial& trial, Time limit);

}  // namespace foulplay
