#pragma once

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace foulplay {

// A child that answers each line on its input with one on its output. It is not trusted to, and its whole process
// group is killed when this object goes.
class Coprocess {
 public:
  // What it did instead of answering, to follow its name.
  struct Broke : std::runtime_error {
    using std::runtime_error::runtime_error;
  };
  static constexpr std::size_t longest_line = std::size_t{16} << 20U;

  // `settings` are NAME=value, and go before our own environment. Throws Broke.
  Coprocess(std::vector<std::string> command, const std::filesystem::path& folder, std::vector<std::string> settings);
  Coprocess(const Coprocess&) = delete;
  Coprocess& operator=(const Coprocess&) = delete;
  ~Coprocess();

  // Without line ends. The answer lasts until the next call. Throws Broke.
  std::string_view exchange(std::string line, std::chrono::microseconds limit);
  // A line whose answer is of no interest. It goes with the next exchange, as each wait costs two wake-ups.
  void post(std::string_view line) { ++unheeded_, posted_.append(line) += '\n'; }
  // The last of its error output.
  std::string errors();

 private:
  void read_errors();
  // Returns whether there may be more.
  bool read_answer();
  void throw_if_ended(std::chrono::milliseconds grace) const;

  int id_ = -1;
  int input_ = -1;
  int output_ = -1;
  int errors_ = -1;
  std::string posted_;
  int unheeded_ = 0;
  int core_ = -1;
  bool started_ = false;
  std::string answer_;
  std::string error_text_;
};

}  // namespace foulplay
