#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// Plays each finding's scenario without its foul, and with a pause before it, as the harm may be the late effect of an
// earlier step. Takes out those whose foul proves innocent. Also takes out, and returns, those that stay undecided.
std::vector<Finding> exonerate(std::vector<Finding>& findings, const Profile& profile, Runner& runner);

}  // namespace foulplay
