#pragma once

#include "harness/oracle/round.hpp"

namespace foulplay {

// Keeps, as the round's `unexplained`, the changes that no fair command accounts for, and names the suspect.
void assign_blame(Round& round, std::vector<Change> changes, const Profile& profile);

}  // namespace foulplay
