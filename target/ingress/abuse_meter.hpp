#pragma once

#include "target/flaws/flaws.hpp"
#include "target/ingress/limits.hpp"

namespace target::ingress {

// Counts offences in fixed windows from the seat's first hello.
class AbuseMeter {
 public:
  AbuseMeter(const Limits& limits, Micros start) : limits_(&limits), start_(start) {}

  // Returns whether this offence closes the connection.
  bool offend(Micros now) {
    const std::int64_t window = (now - start_) / from_ms(limits_->abuse_window_ms);
    if (window != window_) {
      hot_before_ = hot() && window == window_ + 1 ? hot_before_ + 1 : 0;
      window_ = window;
      offences_ = 0;
    }
    ++offences_;
    return hot() && hot_before_ + 1 >= (flawed(Flaw::abuse_closes_early) ? 1 : limits_->abuse_windows);
  }

 private:
  bool hot() const { return offences_ > limits_->abuse_refusals; }

  const Limits* limits_;
  Micros start_;
  std::int64_t window_ = 0;
  std::int64_t offences_ = 0;
  std::int64_t hot_before_ = 0;
};

}  // namespace target::ingress
