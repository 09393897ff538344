#pragma once

#include "harness/model/history.hpp"

namespace foulplay {

// Plays a trial step once, and gives the bystander's wait; nothing if the server did not outlive it.
using TimeTrial = std::function<std::optional<Time>(const Step&)>;

// Nothing unless every turn could be timed.
std::optional<Lag> lag_of(const Step& step, const TimeTrial& time);

// Times each costly value of a bare URL, and tells of those beside which a bystander twice waited long, in the form
// that would prove it. `prove` returns whether it did, and then is not asked again for that place.
void sift_strain_trials(const TimeTrial& time, const std::function<bool(const Step&)>& prove);

}  // namespace foulplay
