#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace target::tools {

// Prints each change of the traced entities, then the outcome, and returns whether every digest matched. Throws if the
// file is not a recording.
bool replay_file(const std::filesystem::path& file, const std::vector<std::string>& traced_ids);

}  // namespace target::tools
