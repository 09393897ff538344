#pragma once

#include <functional>
#include <map>

#include "target/match/match.hpp"

namespace target::match {

// The tick thread's half of the core: every running match.
class Ticker {
 public:
  // Gets each match's recording when the match ends. Without one, nothing is recorded.
  using Archive = std::function<void(MatchId, const std::string& recording)>;

  Ticker(const ingress::Limits& limits, Exchange& exchange, Archive archive = {})
      : limits_(limits), exchange_(exchange), archive_(std::move(archive)) {}

  void tick();
  void end_all();

 private:
  void heed(const Notice& notice);
  void end(MatchId id);

  const ingress::Limits& limits_;
  Exchange& exchange_;
  Archive archive_;
  std::vector<Notice> notices_;
  std::map<MatchId, Match> matches_;
};

}  // namespace target::match
