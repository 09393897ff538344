#pragma once

#include <filesystem>

#include "target/match/ticker.hpp"

namespace target::host {

// Saves each recording in the folder, under a name that no earlier run has used. Throws if the folder cannot be made.
match::Ticker::Archive archive_in(const std::filesystem::path& folder);

}  // namespace target::host
