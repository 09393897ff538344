#include "target/host/recordings.hpp"

#include <fmt/core.h>

#include <fstream>

namespace target::host {

namespace fs = std::filesystem;

match::Ticker::Archive archive_in(const fs::path& folder) {
  fs::create_directories(folder);
  return [folder](match::MatchId id, const std::string& recording) {
    fs::path path = folder / (match::match_name(id) + ".jsonl");
    std::error_code unreadable;
    for (int copy = 2; fs::exists(path, unreadable); ++copy)
      path = folder / fmt::format("{}-{}.jsonl", match::match_name(id), copy);
    if (!(std::ofstream(path, std::ios::binary) << recording << std::flush))
      fmt::print(stderr, "foulplay-target: {} cannot be written\n", path.string());
  };
}

}  // namespace target::host
