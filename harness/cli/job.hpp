#pragma once

#include <chrono>

#include "harness/campaign/bare/bare_review.hpp"
#include "harness/campaign/live_runner.hpp"
#include "harness/cli/output.hpp"
#include "harness/cli/stopping.hpp"
#include "harness/cli/subcommands.hpp"

namespace foulplay {

// What every job does before and after its own work. Each part throws UsageError.
class Job {
 public:
  // A bare job has no profile. Otherwise, the reference target's is the default.
  explicit Job(const JobFlags& flags, bool bare = false);

  const Profile& profile() const { return profile_; }
  // Starts the server, if it is ours to start.
  Address address();
  OwnServer* own_server() { return address(), server_.get(); }
  LiveRunner live_runner(MatchOptions options) { return {address(), own_server(), std::move(options)}; }
  BareTarget bare_target() { return {address(), headers_, own_server()}; }

  static void show_progress(std::string_view stage, std::size_t done, std::size_t total);
  // Saves the findings, and if asked, a partial report.json of them.
  void save_interim(RunResult run, bool with_report);
  // Saves the findings and the reports, and prints one.
  ExitCode finish(RunResult run, std::string_view more_replay_flags = "");
  std::string replay_flags() const;

  std::vector<std::string> spawn_environment;  // Each NAME=VALUE.
  // With this, `finish` plays the findings once more for their exhibits, until then on the live clock.
  std::optional<Time> exhibits_until;

 private:
  void read_headers();
  void label(RunResult& run) const;

  const JobFlags& flags_;
  Profile profile_;
  Address address_;
  Headers headers_;
  std::vector<std::string> secrets_;  // Those that the user gave.
  std::optional<RunResult> baseline_;
  Output output_;
  std::unique_ptr<OwnServer> server_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

// These throw UsageError too.
Address address_from(const JobFlags& flags, bool bare);
std::pair<std::string, std::string> header_from(const std::string& flag);
std::int64_t duration_flag_ms(std::string_view flag, const std::string& text);

}  // namespace foulplay
