#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "harness/model/json.hpp"

namespace foulplay {

// The user's mistake: a bad flag or file. The message names the place and the cause.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);
// Empty if it cannot be read.
std::string end_of_file(const std::filesystem::path& path, std::size_t max_bytes);
// UTF-8, without its byte order mark.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

json::value read_json_file(const std::filesystem::path& path, std::size_t max_bytes);

// Replaces them all, or if one cannot be written, none.
void write_files(std::span<const std::pair<std::filesystem::path, std::string>> files);
// Replaces the file whole or not at all.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace foulplay
