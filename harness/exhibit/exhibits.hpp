#pragma once

#include "harness/model/result.hpp"
#include "harness/process/own_server.hpp"

namespace foulplay {

// Plays the first findings once more, to give each the transcript of its control and a script that reproduces it. It
// changes no verdict. A death is played only on a server that is ours to restart.
void add_exhibits(RunResult& run, const Profile& profile, const Address& address, OwnServer* own, Time deadline);

}  // namespace foulplay
