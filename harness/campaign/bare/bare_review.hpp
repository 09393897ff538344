#pragma once

#include "harness/campaign/review.hpp"
#include "harness/process/own_server.hpp"
#include "harness/transport/http.hpp"

namespace foulplay {

// What findings and reports give as their profile when there was none.
inline constexpr std::string_view bare_profile_name = "(none)";

struct BareTarget {
  Address address;
  Headers headers;
  OwnServer* own = nullptr;
};

// A review of what needs no profile. What RFC 6455 requires is a finding, and so is a death; the rest are notes.
// With `only`, it plays just that trial step.
RunResult bare_review(const BareTarget& target, const ReviewOptions& options, const Step* only = nullptr);

}  // namespace foulplay
