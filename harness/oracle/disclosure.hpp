#pragma once

#include "harness/model/view.hpp"

namespace foulplay {

// Whether the profile lets the onlooker see this private thing of the owner's after all. `holder` is the object in
// which it was shown, and `owner` is null if it is no seat of ours.
bool is_disclosed(const Profile& profile, std::string_view name, const View* owner, const View& onlooker,
                  const json::value& holder);

// Where a message shows one of the owner's private values: under its own name, in an object that names the owner or
// is kept under the owner's name.
std::vector<std::pair<std::string, std::string>> private_values_in(const Profile& profile, const View& owner,
                                                                   const View& onlooker, const json::value& message);

// Where a message shows this value by itself, and not as one of a list of candidates. Empty if it does not.
std::string place_showing(const json::value& message, const json::value& secret);

}  // namespace foulplay
