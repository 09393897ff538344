#pragma once

#include "load/tally.hpp"

// Whether the load that was asked for was applied. Each says how it was not, or is empty.
namespace foulplay {

// It stands among a run's thresholds, if it is missed.
inline constexpr std::string_view load_applied = "that the load is applied";

std::string shortfall_of_the_server(const Tally& tally);
std::string shortfall_of_the_bots(const Tally& tally);

}  // namespace foulplay
