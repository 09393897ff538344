#pragma once

#include <map>

#include "target/match/match.hpp"

namespace target::match {

// The tick thread's half of the core: every running match.
class Ticker {
 public:
  Ticker(const ingress::Limits& limits, Exchange& exchange) : limits_(limits), exchange_(exchange) {}

  void tick();

 private:
  void heed(const Notice& notice);

  const ingress::Limits& limits_;
  Exchange& exchange_;
  std::vector<Notice> notices_;
  std::map<MatchId, Match> matches_;
};

}  // namespace target::match
