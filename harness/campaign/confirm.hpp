#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// Plays each finding again on fresh matches and cuts its scenario down for as long as the finding stays.
// Returns those that did not show twice more, and takes them out of `findings`. One that never did is marked as not
// reproducible.
std::vector<Finding> confirm_and_shrink(std::vector<Finding>& findings, const Profile& profile, Runner& runner,
                                        int passes, Time shrink_until = never);

}  // namespace foulplay
