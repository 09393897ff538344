#include "harness/cli/job.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <boost/crc.hpp>

#include "harness/model/files.hpp"
#include "harness/profile/duration.hpp"
#include "harness/profile/load.hpp"
#include "harness/profile/scenario_file.hpp"
#include "reports/report.hpp"

namespace foulplay {
namespace {

// The same finding gets the same name in every run.
std::string file_name(const Finding& finding) {
  boost::crc_32_type crc;
  const std::string signature = finding.signature();
  crc.process_bytes(signature.data(), signature.size());
  return fmt::format("{}-{:08x}.toml", info(finding.rule).id, crc.checksum());
}

}  // namespace

Job::Job(const JobFlags& flags)
    : flags_(flags), profile_(flags.profile.empty() ? reference_profile() : load_profile(flags.profile)) {
  if (!flags.url.empty()) {
    const Address address = parse_address(flags.url);
    if (!may_connect(address.host, flags.allowed_hosts)) {
      throw UsageError(fmt::format("{0} is not loopback. If the server is yours, add --allow-host {0}", address.host));
    }
    given_address_ = address;
  }
  // Better to learn of an unwritable folder now than after a long run.
  const std::filesystem::path trial = std::filesystem::path(flags.out) / fmt::format(".foulplay-{}", getpid());
  write_file(trial, "\n");
  std::filesystem::remove(trial);
}

Address Job::address() {
  if (given_address_) return *given_address_;
  if (!target_) {
    if (!flags_.profile.empty() && profile_.name != "reference")
      throw UsageError("--profile needs --url, the server that it describes");
    std::vector<std::string> command{sibling_program("foulplay-target"), "--port", "0"};
    if (!flags_.flaw.empty()) command.push_back("--flaw=" + flags_.flaw);
    target_ = std::make_unique<ServerProcess>(std::move(command));
  }
  return parse_address(target_->url());
}

LiveRunner Job::live_runner(RuleSet rules) {
  const auto restart = [this] {
    target_->restart();
    return address();
  };
  return {address(), given_address_ ? LiveRunner::Restart() : restart, {.rules = rules}};
}

void Job::show_progress(std::string_view stage, std::size_t done, std::size_t total) {
  // A terminal gets one line that changes; a log gets a line for each quarter.
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const std::string mark = fmt::format("{} {}", stage, done * (terminal ? 100 : 4) / std::max<std::size_t>(total, 1));
  if (std::exchange(last_progress_, mark) == mark) return;
  fmt::print(stderr, "{}{}: {} of {}{}", terminal ? "\r\x1B[K" : "", stage, done, total, terminal ? "" : "\n");
}

void Job::save_findings(RunResult& run) {
  for (Finding& finding : run.findings) {
    // A load run's finding has no scenario, and a replay's has its file already.
    if (!finding.file.empty() || run.job == "load") continue;
    finding.file = std::filesystem::path(flags_.out) / "findings" / file_name(finding);
    const std::string text = write_scenario({finding.scenario, profile_.name, std::string(info(finding.rule).id)});
    if (std::exchange(saved_[finding.file], text) != text) write_file(finding.file, text);
  }
}

ExitCode Job::finish(RunResult run, std::string_view more_replay_flags) {
  if (!last_progress_.empty() && isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\x1B[K");
  run.profile = profile_.name;
  run.server = given_address_ ? given_address_->url() : "foulplay-target";
  run.seed = flags_.seed;
  run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();

  save_findings(run);
  std::string replay_flags;
  for (const auto& [flag, value] :
       {std::pair("--profile", &flags_.profile), {"--url", &flags_.url}, {"--flaw", &flags_.flaw}}) {
    if (!value->empty()) replay_flags += fmt::format(" {} {}", flag, shell_word(*value));
  }
  for (const std::string& host : flags_.allowed_hosts) replay_flags += " --allow-host " + shell_word(host);
  fmt::print("{}", terminal_report(run, replay_flags + std::string(more_replay_flags)));
  write_file(std::filesystem::path(flags_.out) / "report.json", json_report(run));
  return run.exit_code();
}

std::int64_t duration_flag_ms(std::string_view flag, const std::string& text) {
  const auto ms = parse_duration_ms(text);
  if (!ms) throw UsageError(fmt::format("{}: expected a duration such as 30s or 10m, not \"{}\"", flag, text));
  return *ms;
}

}  // namespace foulplay
