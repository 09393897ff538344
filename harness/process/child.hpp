#pragma once

#include <chrono>
#include <csignal>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace foulplay {

// A process of ours. It is killed when this object goes, or when we die.
class Child {
 public:
  // Its output goes to the file. The program is looked for on PATH unless it has a slash. Throws UsageError.
  Child(const std::vector<std::string>& command, const std::filesystem::path& output,
        int signal_at_our_death = SIGKILL);
  ~Child();

  // The exit code, or for a signal a number that is not 0; nothing if it still runs after that long.
  std::optional<int> wait(std::chrono::milliseconds limit);
  void signal(int number);
  // Also that of its process group.
  int id() const;

 private:
  struct Process;
  std::unique_ptr<Process> process_;
};

// A new folder of our own, removed with all in it when this object goes.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

// Where a program that ships with this one is.
std::filesystem::path sibling_program(std::string_view name);

}  // namespace foulplay
