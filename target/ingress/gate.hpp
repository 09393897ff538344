#pragma once

#include "target/ingress/abuse_meter.hpp"
#include "target/ingress/channel.hpp"
#include "target/ingress/decoder.hpp"
#include "target/ingress/token_bucket.hpp"

namespace target::ingress {

enum class Conduct : std::uint8_t { fair, over_allowance, abusive };

// By refusal code.
using RefusalCounters = std::array<std::atomic<std::int64_t>, 256>;

// A seat's budget, rates, abuse windows and highest seq. It outlives the seat's connections.
class Gate {
 public:
  Gate(const Limits& limits, commands::Role role, RefusalCounters& counters, Micros now);

  Conduct admit(const Message& message, std::size_t bytes, Channel& channel, Micros now);
  Conduct ping(std::size_t bytes, Micros now);

  void on_reconnect(Micros now);
  std::int32_t highest_seq() const { return highest_seq_; }

 private:
  void fill_buckets(Micros now);
  commands::Refusal screen(const commands::Command& command, Micros now);
  void record(Tally& tally, Ack ack);

  const Limits* limits_;
  commands::Role role_;
  RefusalCounters* counters_;
  TokenBucket budget_;
  TokenBucket pings_;
  std::array<TokenBucket, commands::type_count> rates_;
  AbuseMeter abuse_;
  std::int32_t highest_seq_ = 0;
};

}  // namespace target::ingress
