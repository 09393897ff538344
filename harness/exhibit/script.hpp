#pragma once

#include "harness/exhibit/tape.hpp"

namespace foulplay {

// A Node script that does what the take did, and fails if the server answers as it did then. `other` is a second take
// of the scenario; for a death, of its joining. Empty if no script could tell, as when ids travel in a binary format.
std::string reproducing_script(const Profile& profile, const Finding& finding, const Take& take, const Take& other);

}  // namespace foulplay
