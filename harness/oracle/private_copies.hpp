#pragma once

#include "harness/model/view.hpp"

namespace foulplay {

struct PrivateCopy {
  std::string what;     // As the profile names it.
  std::string pointer;  // Where the message has it.
};

// Whether a message might hold any, judged without parsing it. `shown` is the entities in its declared places.
bool may_hold_private_copies(const Profile& profile, std::string_view text,
                             std::span<const std::shared_ptr<const Entity>> shown);

// Finds what is private to `owner` anywhere in a message, such as in a log or an initial state that was not filtered.
// A copy has the owner's very value, under the owner's name or its entity's id.
std::vector<PrivateCopy> private_copies(const Profile& profile, const View& owner, const json::value& message);

}  // namespace foulplay
