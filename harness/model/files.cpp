#include "harness/model/files.hpp"

#include <fmt/core.h>

#include <boost/json/stream_parser.hpp>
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

std::string end_of_file(const std::filesystem::path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::string content(std::clamp<std::streamoff>(file.tellg(), 0, static_cast<std::streamoff>(max_bytes)), '\0');
  file.seekg(-std::ssize(content), std::ios::cur).read(content.data(), std::ssize(content));
  return content;
}

std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const std::string bytes = read_file(path, max_bytes);
  return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

json::value read_json_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const std::string text = read_text_file(path, max_bytes);
  json::stream_parser parser({}, {.max_depth = 256});
  json::error_code error;
  const std::size_t read = parser.write(text, error);
  if (!error) parser.finish(error);
  if (!error) return parser.release();
  const auto line = 1 + std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(read), '\n');
  throw UsageError(fmt::format("{}:{}: expected JSON in UTF-8 ({})", path.string(), line, error.message()));
}

void write_files(std::span<const std::pair<std::filesystem::path, std::string>> files) {
  const auto draft_of = [](const std::filesystem::path& path) { return path.string() + ".part"; };
  std::error_code error;
  const auto give_up = [&](const std::filesystem::path& path, const std::string& cause) {
    for (const auto& [each, content] : files) std::filesystem::remove(draft_of(each), error);
    throw UsageError(fmt::format("{}: cannot be written: {}", path.string(), cause));
  };
  for (const auto& [path, content] : files) {
    if (path.has_parent_path() && !std::filesystem::create_directories(path.parent_path(), error) && error)
      give_up(path, error.message());
    std::ofstream file(draft_of(path), std::ios::binary);
    file << content;
    file.close();
    if (!file) give_up(path, last_error());
  }
  for (const auto& [path, content] : files) {
    if (std::filesystem::rename(draft_of(path), path, error); error) give_up(path, error.message());
  }
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  write_files(std::array{std::pair(path, std::string(content))});
}

}  // namespace foulplay
