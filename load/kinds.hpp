#pragma once

#include "harness/generate/random_play.hpp"

namespace foulplay {

// A kind of honest player, ready for the dice.
struct Kind {
  std::string name;
  double share = 1;  // Of all bots, with the kinds before it.
  std::optional<Range> think_ms;
  std::vector<double> sums;  // Of the weights so far: the commands', and then the workflows'.

  bool plays(int index) const { return sums[index] > (index == 0 ? 0 : sums[index - 1]); }
  int pick(Dice& dice) const {
    if (sums.size() == 1) return 0;
    return static_cast<int>(std::ranges::upper_bound(sums, dice.fraction() * sums.back()) - sums.begin());
  }
};

// The profile's, or else one. `think_ms` is for those that have no time of their own.
std::vector<Kind> kinds_of(const Profile& profile, std::optional<Range> think_ms);
bool is_played(std::span<const Kind> kinds, int command);

}  // namespace foulplay
