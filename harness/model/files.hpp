#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace foulplay {

// The user's mistake: a bad flag or file. The message names the place and the cause.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

// Replaces the file whole or not at all.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace foulplay
