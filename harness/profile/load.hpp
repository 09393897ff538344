#pragma once

#include <filesystem>

#include "harness/model/profile.hpp"

namespace foulplay {

inline constexpr int profile_version = 1;
inline constexpr auto base_names =
    std::to_array<std::string_view>({"socketio", "socketio2", "colyseus", "boardgameio"});

// These throw UsageError, naming the file, the line and the cause.
Profile parse_profile(std::string_view text, const std::string& file);
// A file, or else the name of a shipped profile. It also reads the secrets.
Profile load_profile(const std::filesystem::path& path);
void read_given_secrets(Profile& profile);

// The text of a file under harness/profiles, built into the program. Empty if there is none.
std::string_view shipped_profile_text(std::string_view file);
inline Profile reference_profile() { return parse_profile(shipped_profile_text("reference.toml"), "reference.toml"); }

}  // namespace foulplay
