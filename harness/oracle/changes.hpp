#pragma once

#include "harness/oracle/mask.hpp"

namespace foulplay {

// The changes in each seat's own entities, balances and values, less those that the mask covers. Where views
// are shared, also in all else that the room's members are shown.
std::vector<Change> find_changes(const Profile& profile, const Views& before, const Views& after, Mask& mask);

}  // namespace foulplay
