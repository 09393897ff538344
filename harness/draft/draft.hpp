#pragma once

#include <filesystem>
#include <string>

namespace foulplay {

// The text of a profile for the server in a HAR recording, with its guesses marked. Throws UsageError.
std::string draft_profile(const std::filesystem::path& har);

}  // namespace foulplay
