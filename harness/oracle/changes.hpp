#pragma once

#include "harness/oracle/mask.hpp"

namespace foulplay {

// The changes in each seat's own entities, balances and values, less those that the mask covers. Where views
// are shared, also in all else that the room's members are shown.
std::vector<Change> find_changes(const Profile& profile, const Views& before, const Views& after, Mask& mask);
// In a shared world: the changes in what is not ours, as far as the order names it and declares an effect on it.
std::vector<Change> changes_aimed_at(const Profile& profile, const Round& round, const Order& order, const Mask& mask);
// Whether the sender's own `later` fields have moved, as they do under a stream of input.
bool set_itself_going(const Profile& profile, const Round& round, const Order& order);

}  // namespace foulplay
