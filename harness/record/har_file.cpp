#include "harness/record/har_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <boost/json/serialize.hpp>

#include "harness/draft/har.hpp"
#include "harness/model/files.hpp"

namespace foulplay {
namespace {

constexpr std::string_view opening =
    R"({"log":{"version":"1.2","creator":{"name":"Foulplay","version":")" FOULPLAY_VERSION R"("},"entries":[)";
constexpr std::string_view closing = "\n]}}\n";

[[noreturn]] void cannot_write(const std::filesystem::path& path) {
  throw UsageError(fmt::format("{}: cannot be written: {}", path.string(), std::generic_category().message(errno)));
}

int create_private(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0 && errno == EEXIST) throw UsageError(path.string() + " exists already; name another file");
  if (descriptor < 0) cannot_write(path);
  return descriptor;
}

}  // namespace

HarFile::HarFile(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(create_private(path_)), end_(opening.size()) {
  write_at(descriptor_, std::string(opening).append(closing), 0);
}

HarFile::~HarFile() { close(descriptor_); }

void HarFile::write_at(int descriptor, std::string_view text, std::size_t offset) const {
  for (ssize_t count = 0; !text.empty(); text.remove_prefix(count), offset += count) {
    count = pwrite(descriptor, text.data(), text.size(), static_cast<off_t>(offset));
    if (count < 0) cannot_write(path_);
  }
}

bool HarFile::is_full() const { return std::max(held_, end_) > max_har_bytes / 8 * 7; }

void HarFile::add_entry(const json::object& entry) {
  if (is_full()) return;
  const std::string text = ",\n" + json::serialize(entry);
  entries_ += text;
  held_ += text.size();
}

int HarFile::add_socket(json::object entry) {
  entry["_resourceType"] = "websocket";
  entry["_socket"] = std::to_string(sockets_.size());
  std::string text = ",\n" + json::serialize(entry);
  text.back() = ',';
  held_ += text.size();
  if (is_full()) return 0;
  sockets_.push_back({text + R"("_webSocketMessages":[)"});
  return static_cast<int>(sockets_.size()) - 1;
}

void HarFile::add_message(int socket, const json::object& message) {
  if (is_full()) return;
  const std::string text = ",\n" + json::serialize(message);
  sockets_[socket].messages += text;
  held_ += text.size();
}

void HarFile::flush() {
  std::string news = entries_.substr(std::exchange(flushed_, entries_.size()));
  for (Socket& socket : sockets_) {
    if (socket.flushed < socket.messages.size())
      news.append(socket.entry)
          .append(socket.messages, std::exchange(socket.flushed, socket.messages.size()) + 1)
          .append("]}");
  }
  if (news.empty()) return;
  if (end_ == opening.size()) news.erase(0, 1);
  // On a full disk, the file stays whole: spaces may follow its end.
  write_at(descriptor_, std::string(news.size(), ' '), end_ + closing.size());
  write_at(descriptor_, news.append(closing), end_);
  end_ += news.size() - closing.size();
}

void HarFile::finish() {
  flush();
  std::string text = std::move(entries_);
  for (const Socket& socket : sockets_)
    text.append(socket.entry).append(socket.messages, std::min<std::size_t>(socket.messages.size(), 1)).append("]}");
  const std::filesystem::path next = fmt::format("{}.{}", path_.string(), getpid());
  close(std::exchange(descriptor_, create_private(next)));
  write_at(descriptor_, text.replace(0, 1, opening).append(closing), 0);
  std::filesystem::rename(next, path_);
}

}  // namespace foulplay
