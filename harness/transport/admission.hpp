#pragma once

#include "harness/model/time.hpp"
#include "harness/transport/http.hpp"

namespace foulplay {

constexpr bool means_try_later(int status) { return status == 429 || status == 503; }

// The wait that a response's Retry-After asks for, in seconds or as a date. `date` is the time now, in seconds since
// 1970, for a response that has no Date of its own.
std::optional<Time> retry_after(const Headers& headers, std::int64_t date);

// One kind of request that a server may turn away for now. A refusal holds back every match.
class EntryGate {
 public:
  Time opens_at() const { return opens_at_; }
  // Counts the spells in which it was shut.
  int closings() const { return closings_; }
  bool admitted_since(Time time) const { return admitted_at_ >= time; }

  void admitted(Time now);
  // Returns how much longer that keeps it shut.
  Time refused(Time now, std::optional<Time> asked_to_wait);

 private:
  static constexpr Time shortest_wait = from_ms(50);
  static constexpr Time longest_wait = from_ms(4000);

  Time opens_at_ = 0;
  Time admitted_at_ = -1;
  Time backoff_ = shortest_wait;
  int closings_ = 0;
};

// What the matches of a run have learnt of the server's limits on new clients.
struct Admission {
  EntryGate requests;
  EntryGate connections;
  std::string given_up;  // Why, once the server has let nobody in for too long.
};

}  // namespace foulplay
