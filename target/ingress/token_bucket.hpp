#pragma once

#include "target/ingress/limits.hpp"

namespace target::ingress {

// Starts full and refills continuously. It counts millionths, so it is exact.
class TokenBucket {
 public:
  TokenBucket() = default;
  TokenBucket(Rate rate, Micros now) : rate_(rate), level_(rate.burst * scale), refilled_at_(now) {}

  bool holds(std::int64_t tokens, Micros now) {
    const std::int64_t room = rate_.burst * scale - level_;
    const Micros elapsed = now - refilled_at_;
    level_ += elapsed > room / rate_.per_second ? room : elapsed * rate_.per_second;
    refilled_at_ = now;
    return level_ >= tokens * scale;
  }

  bool take(std::int64_t tokens, Micros now) {
    if (!holds(tokens, now)) return false;
    level_ -= tokens * scale;
    return true;
  }

 private:
  static constexpr std::int64_t scale = 1'000'000;

  Rate rate_;
  std::int64_t level_ = 0;
  Micros refilled_at_ = 0;
};

}  // namespace target::ingress
