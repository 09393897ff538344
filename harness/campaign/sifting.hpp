#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// Times every costly value once, and then again and again those beside which a bystander waited long: a value that
// stalls the server does so each time, and the others only by chance. Returns the scenarios that would prove the worst.
std::vector<Scenario> likely_stalls(const Profile& profile, Runner& runner, Time deadline,
                                    const std::function<void(std::size_t done, std::size_t total)>& progress);

// The timed step in the form that proves a stall, made smaller if it took so long that the proof would be slow.
Step proof_of_stall(Step step, Time lag);

}  // namespace foulplay
