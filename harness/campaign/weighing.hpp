#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// Tentative findings, by index. Those in neither list were income or upkeep.
struct Weighed {
  std::vector<std::size_t> standing;
  std::vector<std::size_t> undecided;  // Unlikely to be income, but the replays ran out.
};

// A finding stands if it comes in every replay, whenever that begins, and moves the balance by more than twice what
// most idle rounds as long as its own do. The more of them an instalment falls in, the more replays it takes.
Weighed weigh_against_drift(std::span<const Finding> findings, const Profile& profile, Runner& runner);

}  // namespace foulplay
