#pragma once

#include <memory>
#include <string>

namespace foulplay {

// Serves one page of text at every path, from a thread of its own.
class PageServer {
 public:
  // Port 0 takes a free one. Throws std::runtime_error if it cannot listen.
  PageServer(const std::string& address, int port, const std::string& content_type);
  ~PageServer();

  int port() const;
  void show(std::string page);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace foulplay
