#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// Which of these tentative findings, by index, are no income or upkeep. Such a one comes in every replay, whenever
// that begins, and moves the balance by more than twice what most idle rounds as long as its own do. The more of them
// an instalment falls in, the more replays it takes.
std::vector<std::size_t> outweighing_drift(std::span<const Finding> findings, const Profile& profile, Runner& runner);

}  // namespace foulplay
