#include "harness/model/files.hpp"

#include <fmt/core.h>

#include <fstream>

namespace foulplay {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string content;
  for (std::array<char, 16384> block{}; file && content.size() <= max_bytes;)
    content.append(block.data(), file.read(block.data(), block.size()).gcount());
  if (content.size() > max_bytes)
    throw UsageError(fmt::format("{}: larger than the limit of {} bytes", path.string(), max_bytes));
  if (!file.eof() || file.bad()) throw UsageError(fmt::format("{}: cannot be read: {}", path.string(), last_error()));

  return content;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  const std::string draft = path.string() + ".part";
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  if (file) std::filesystem::rename(draft, path, error);
  if (file && !error) return;
  const std::string cause = error ? error.message() : last_error();
  std::filesystem::remove(draft, error);
  throw UsageError(fmt::format("{}: cannot be written: {}", path.string(), cause));
}

}  // namespace foulplay
