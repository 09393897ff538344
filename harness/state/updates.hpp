#pragma once

#include "harness/model/history.hpp"
#include "harness/model/unwrapped.hpp"

namespace foulplay {

// Reads a server's message as the profile says. Whatever does not fit is left out, as the server is not trusted.
Update read_update(const Profile& profile, const Unwrapped& message, std::string_view me = "");
// All but the entities, balances and values. It reuses the update's memory, so in steady state it allocates nothing.
void skim_update(const Profile& profile, const Unwrapped& message, std::string_view me, Update& update);

}  // namespace foulplay
