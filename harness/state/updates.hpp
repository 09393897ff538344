#pragma once

#include "harness/model/history.hpp"
#include "harness/model/unwrapped.hpp"

namespace foulplay {

// Reads a server's message as the profile says. Whatever does not fit is left out, as the server is not trusted.
Update read_update(const Profile& profile, const Unwrapped& message, std::string_view me = "");

// For each of some slots, a few ids that a seat may put in it, as JSON.
struct Shortlists {
  std::span<const Slot* const> slots;
  std::vector<std::vector<std::string>>& ids;
};
// All but the entities, balances and values. It reuses the update's memory, so in steady state it allocates nothing.
// It brings the shortlists up to date, if the message has state.
void skim_update(const Profile& profile, const Unwrapped& message, std::string_view me, Update& update,
                 const Shortlists* shortlists = nullptr);

}  // namespace foulplay
