#pragma once

#include "harness/oracle/round.hpp"

namespace foulplay {

// Whether it is the move of a drifting balance, and not the payment for the round's one command.
bool is_drift(const Change& change, const Round& round, const Profile& profile);

// Keeps, as the round's `unexplained`, the changes that no fair command accounts for, and names the suspect.
void assign_blame(Round& round, std::vector<Change> changes, const Profile& profile);

}  // namespace foulplay
