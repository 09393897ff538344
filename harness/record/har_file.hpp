#pragma once

#include <filesystem>
#include <map>

#include "harness/model/json.hpp"

namespace foulplay {

// A HAR file that only its owner can read, and that is whole after every flush. Each member throws UsageError.
class HarFile {
 public:
  // It replaces nothing.
  explicit HarFile(std::filesystem::path path);
  ~HarFile();

  void add_entry(const json::object& entry);
  // Returns the socket's number.
  int add_socket(json::object entry);
  void add_message(int socket, const json::object& message);
  // Appends what is new. A socket's new messages go in one more entry, with the same `_socket`.
  void flush();
  // Leaves one entry for each socket.
  void finish();
  // No more is taken, so that `init` can read it.
  bool is_full() const;

 private:
  struct Socket {
    std::string entry;  // Up to its first message.
    std::string messages;
    std::size_t flushed = 0;
  };

  void write_at(int descriptor, std::string_view text, std::size_t offset) const;

  std::filesystem::path path_;
  int descriptor_;
  std::size_t end_;  // Of the last entry in the file.
  std::size_t held_ = 0;
  std::string entries_;  // Each after a comma.
  std::size_t flushed_ = 0;
  std::vector<Socket> sockets_;
};

}  // namespace foulplay
