#pragma once

#include <atomic>
#include <vector>

#include "target/commands/commands.hpp"

namespace target::ingress {

// Packed commands from one producer thread to one consumer thread: 16 bytes each, and 4 more for each id or point.
class Ring {
 public:
  static constexpr int largest_command_bytes = 16 + 4 * (64 + 16);

  explicit Ring(std::size_t bytes) : words_(bytes / 4) {}

  // The command must have passed its pre-check. `claimed_seat` is telemetry. Returns false when the ring is full.
  bool push(const commands::Sequenced& command, std::uint8_t claimed_seat);

  struct Popped {
    commands::Sequenced sequenced;
    std::uint8_t claimed_seat = 0;
  };
  // The ring must not be empty.
  Popped pop();

 private:
  std::vector<std::uint32_t> words_;
  std::atomic<std::uint64_t> written_ = 0;
  std::atomic<std::uint64_t> read_ = 0;
};

}  // namespace target::ingress
