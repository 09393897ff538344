#pragma once

#include <thread>

#include "harness/model/files.hpp"
#include "harness/process/child.hpp"

// A server that prints "listening on URL" when it is ready. Unlike --spawn's, it is a child that a test can signal.
class ServerProcess {
 public:
  explicit ServerProcess(const std::vector<std::string>& command) : child_(command, folder_ / "output") {
    constexpr std::string_view ready = "listening on ";
    for (int tries = 0; tries < 6000 && url_.empty() && !child_.wait(std::chrono::milliseconds(10)); ++tries) {
      const std::string text = output();
      const std::size_t start = text.find(ready);
      if (const std::size_t end = text.find('\n', start); end != std::string::npos)
        url_ = text.substr(start + ready.size(), end - start - ready.size());
    }
    if (url_.empty()) throw std::runtime_error(command.back() + " did not start listening: " + output());
  }

  const std::string& url() const { return url_; }
  foulplay::Child& child() { return child_; }
  std::string output() const { return foulplay::end_of_file(folder_ / "output", 1U << 20U); }

 private:
  foulplay::ScratchFolder folder_;
  foulplay::Child child_;
  std::string url_;
};
