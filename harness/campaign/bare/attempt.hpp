#pragma once

#include "harness/model/address.hpp"
#include "harness/model/result.hpp"
#include "harness/model/trial.hpp"
#include "harness/transport/http.hpp"

namespace foulplay {

struct BareAttempt : Attempt {
  std::vector<TranscriptLine> transcript;
  Time lag = 0;  // If it was timed: the longest that another client's handshake took meanwhile.
};

// One trial, with the URL's own handshake. With `timed_for`, it is timed until it ends, and for at least so long.
BareAttempt attempt(const Address& address, const Headers& headers, const Trial& trial, Time limit,
                    std::optional<Time> timed_for = {});

}  // namespace foulplay
