#pragma once

#include <mutex>
#include <vector>

#include "target/ingress/ring.hpp"

namespace target::ingress {

struct Ack {
  std::int32_t seq = 0;
  commands::Refusal refusal = commands::Refusal::none;
};

struct Counts {
  std::int64_t applied = 0;
  std::int64_t refused = 0;
  std::int64_t capped = 0;
  std::int64_t dropped = 0;
  std::int64_t superseded = 0;
  std::int64_t stale = 0;
  bool operator==(const Counts&) const = default;
};

// What the network side has decided since the tick last looked.
struct Tally {
  std::int32_t highest_seq = 0;
  std::size_t admitted = 0;  // That many commands wait in the ring.
  Counts counts;
  std::vector<Ack> acks;
  std::uint64_t last_arrival = 0;  // Rises with each message that the server reads.
};

// One connection's way from the network thread to the tick. The tally is updated a whole message at a time, so the
// tick sees all of a message or none of it, and `highest_seq` never passes a command that it has not been given.
struct Channel {
  explicit Channel(std::size_t ring_bytes) : ring(ring_bytes) {}

  // Swaps rather than copies, so that neither side allocates once both lists have grown.
  void collect(Tally& into) {
    into.admitted = 0;
    into.counts = {};
    into.acks.clear();
    const std::scoped_lock lock(mutex);
    into.highest_seq = tally.highest_seq;
    std::swap(into, tally);
  }

  Ring ring;
  std::mutex mutex;
  Tally tally;
};

}  // namespace target::ingress
