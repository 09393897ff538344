#pragma once

#include <filesystem>

#include "harness/model/result.hpp"

namespace foulplay {

// The folder that a run's reports go to. Each part throws UsageError.
class Output {
 public:
  // Makes sure of the folder and of some room in it, before a long run would find out.
  explicit Output(std::filesystem::path folder);

  // Gives each its file. One that is unchanged since the last call is not written again.
  void save_findings(RunResult& run, const std::string& profile_name);
  // The report.json that stands if the run is killed. Likewise.
  void save_interim(const RunResult& run);
  // Prints the report, and then replaces every report file or none.
  ExitCode publish(const RunResult& run);

 private:
  std::filesystem::path folder_;
  std::map<std::string, std::string> saved_;  // Each file's text.
};

// One line on stderr that a terminal keeps up to date. A log gets it only when `milestone` changes.
void show_status(const std::string& line, const std::string& milestone);
void clear_status();

}  // namespace foulplay
