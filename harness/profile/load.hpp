#pragma once

#include <filesystem>

#include "harness/model/profile.hpp"

namespace foulplay {

// These throw UsageError, naming the file, the line and the cause.
Profile parse_profile(std::string_view text, const std::string& file);
Profile load_profile(const std::filesystem::path& path);

// The text of harness/profiles/reference.toml, built into the program.
std::string_view reference_profile_text();
inline Profile reference_profile() { return parse_profile(reference_profile_text(), "reference.toml"); }

}  // namespace foulplay
