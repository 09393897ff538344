#pragma once

#include "harness/model/profile.hpp"

namespace foulplay {

// Starts the adapter that the profile names, and gives the profile's dialect that adapter and its hooks.
// Throws UsageError.
void start_adapter(Profile& profile);

// The text of a file under harness/adapter/node, built into the program.
std::string_view node_package_text(std::string_view file);

}  // namespace foulplay
