#pragma once

#include "fuzz/campaign/journal.hpp"
#include "harness/process/child.hpp"

namespace foulplay {

// A foulplay-fuzz-NAME program. As a runner, it plays each scenario in a process of its own, where a crash is a
// finding.
class FuzzProgram final : public Runner {
 public:
  // Throws UsageError if it is not built.
  FuzzProgram(const std::string& target, std::string flaw);

  std::vector<std::string> command(const std::vector<std::string>& environment,
                                   const std::vector<std::string>& arguments) const;

  std::vector<PlayResult> play(const Profile& profile, std::span<const Scenario> scenarios,
                               const Batch& batch) override;
  const std::filesystem::path& path() const { return path_; }
  bool restart() override { return true; }
  Mode mode() const override { return Mode::in_process; }

 private:
  std::filesystem::path path_;
  std::string flaw_;
};

// The crash that a fuzz program's output tells of, if any. Throws UsageError if the program could not start.
std::optional<Finding> crash_in(const std::filesystem::path& output);

// Adds up the journals in a folder.
Journal read_journals(const std::filesystem::path& folder);

// The fuzz target that can play the scenarios of this one's findings.
inline std::string scenario_target(const std::string& target) { return target == "envelope" ? "match" : target; }

inline constexpr std::size_t max_fuzz_file_bytes = std::size_t{16} << 20U;

}  // namespace foulplay
