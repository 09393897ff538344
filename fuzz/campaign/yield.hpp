#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// How much of a live fuzz put any rule to the test.
class Yield {
 public:
  // One batch.
  void add(std::span<const PlayResult> results);
  // Whether none of the batch's matches could even be joined.
  static bool is_barren(std::span<const PlayResult> results);

  std::int64_t played() const { return played_; }
  double share_of_scenarios() const;
  // That in which some match was being played that tested something, and the server was taking new ones.
  double share_of_time() const;
  // Why finding nothing means nothing; empty if it does mean something. `enough` tests make up for any waiting.
  std::string shortfall(std::int64_t enough) const;

 private:
  std::int64_t played_ = 0;
  std::int64_t tested_ = 0;
  std::int64_t broken_ = 0;
  Time spent_ = 0;
  Time testing_ = 0;
  std::string first_break_;
};

}  // namespace foulplay
