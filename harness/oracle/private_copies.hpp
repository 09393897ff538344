#pragma once

#include "harness/model/view.hpp"

namespace foulplay {

struct PrivateCopy {
  std::string what;     // As the profile names it.
  std::string pointer;  // Where the message has it.
};

// Tells, without parsing a message, whether it might hold any.
class PrivateCopySieve {
 public:
  explicit PrivateCopySieve(const StateFormat& state);

  // `shown` is the entities in the message's declared places.
  bool catches(std::string_view text, std::span<const std::shared_ptr<const Entity>> shown) const;

 private:
  bool catches_all_ = false;
  std::vector<Named> fields_;  // Each private field of an entity, with its key as it stands in JSON.
};

// Finds what is private to `owner` anywhere in a message, such as in a log or an initial state that was not filtered.
// A copy has the owner's very value, under the owner's name or its entity's id.
std::vector<PrivateCopy> private_copies(const Profile& profile, const View& owner, const json::value& message);

}  // namespace foulplay
