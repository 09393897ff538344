#pragma once

#include <chrono>

#include "harness/drive/child.hpp"
#include "harness/drive/live_runner.hpp"

namespace foulplay {

// The flags that every job shares.
struct JobFlags {
  std::string profile;
  std::string url;
  std::vector<std::string> allowed_hosts;
  std::string flaw;
  std::int64_t seed = 1;
  std::string out = "reports/out";
};

// What every job does before and after its own work. Each part throws UsageError.
class Job {
 public:
  explicit Job(const JobFlags& flags);

  const Profile& profile() const { return profile_; }
  // Starts the reference target if no URL was given.
  Address address();
  LiveRunner live_runner(RuleSet rules);

  void show_progress(std::string_view stage, std::size_t done, std::size_t total);
  // Gives each its file. One that is unchanged since the last call is not written again.
  void save_findings(RunResult& run);
  // Saves the findings and report.json, and prints the report.
  ExitCode finish(RunResult run, std::string_view more_replay_flags = "");

 private:
  const JobFlags& flags_;
  Profile profile_;
  std::optional<Address> given_address_;
  std::unique_ptr<ServerProcess> target_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::string last_progress_;
  std::map<std::string, std::string> saved_;  // Each file's text.
};

std::int64_t duration_flag_ms(std::string_view flag, const std::string& text);

}  // namespace foulplay
