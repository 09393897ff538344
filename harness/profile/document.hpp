#pragma once

#include <toml++/toml.h>

namespace foulplay {

inline constexpr std::size_t max_document_bytes = std::size_t{1} << 20U;

// Parses a TOML file of ours and checks its `version`. Throws UsageError.
toml::table parse_document(std::string_view text, const std::string& file, int version);

}  // namespace foulplay
