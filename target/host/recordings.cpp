#include "target/host/recordings.hpp"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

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

bool replay_file(const fs::path& file) {
  // A recording stops growing at the end of the tick that takes it past its limit.
  if (fs::file_size(file) > 2 * match::max_recording_bytes)
    throw std::invalid_argument(file.string() + ": larger than any recording");
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  try {
    const match::ReplayResult result = match::replay(text.view());
    if (result.first_difference) {
      fmt::print("the world first differs at tick {}\n", *result.first_difference);
    } else {
      fmt::print("{} ticks replayed; every digest matches\n", result.ticks);
    }
    return !result.first_difference;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}:{}", file.string(), error.what()));
  }
}

}  // namespace target::host
