#pragma once

#include "harness/model/condition.hpp"

namespace foulplay {

// One of a profile's [bots]: a kind of player in a load run.
struct BotKind {
  std::string name;
  double weight = 1;
  std::optional<Range> think_ms;
  std::vector<double> plays;  // A weight for each command, and then for each workflow. Empty for the usual ones.
};

}  // namespace foulplay
