#pragma once

#include "harness/play/trial_client.hpp"

namespace foulplay {

// For what a server does straight after it has answered a ping.
inline constexpr Time a_moment = from_ms(30);

// Plays the trial with this handshake, and leaves what came of it with the client. What the trial demands is waited
// for no longer than `limit`.
Task make_attempt(TaskContext& context, TrialClient& client, Request request, const Trial& trial, Time limit);

}  // namespace foulplay
