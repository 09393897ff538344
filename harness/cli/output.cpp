#include "harness/cli/output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "harness/model/files.hpp"
#include "harness/profile/scenario_file.hpp"
#include "reports/report.hpp"

namespace foulplay {
namespace {

std::string last_milestone;

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool wants_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (refusal == nullptr || *refusal == '\0');
}

}  // namespace

Output::Output(std::filesystem::path folder) : folder_(std::move(folder)) {
  constexpr std::size_t usual_reports_bytes = std::size_t{512} * 1024;
  const std::filesystem::path trial = folder_ / fmt::format(".foulplay-{}", getpid());
  try {
    write_file(trial, std::string(usual_reports_bytes, '\n'));
  } catch (const UsageError& error) {
    throw UsageError("--out " + folder_.string() + std::string(error.what()).substr(trial.string().size()));
  }
  std::filesystem::remove(trial);
}

void Output::save_findings(RunResult& run, const std::string& profile_name) {
  for (Finding& finding : run.findings) {
    // What the bots themselves find has no scenario, and a replay's has its file already.
    const bool by_bots =
        (run.job == "load" || run.job == "capacity") && finding.scenario.steps.empty() && !finding.scenario.load;
    if (!finding.script.empty()) {
      finding.script_file = folder_ / "findings" / (finding.fingerprint() + ".cjs");
      write_file(finding.script_file, finding.script);
    }
    if (!finding.file.empty() || by_bots) continue;
    finding.file = folder_ / "findings" / (finding.fingerprint() + ".toml");
    const std::string text = write_scenario({finding.scenario, profile_name, std::string(finding.rule)});
    if (std::exchange(saved_[finding.file], text) != text) write_file(finding.file, text);
  }
}

void Output::save_interim(const RunResult& run) {
  const std::filesystem::path file = folder_ / "report.json";
  if (const std::string text = json_report(run); std::exchange(saved_[file], text) != text) write_file(file, text);
}

ExitCode Output::publish(const RunResult& run) {
  clear_status();
  const std::vector<std::pair<std::filesystem::path, std::string>> files{{folder_ / "report.json", json_report(run)},
                                                                         {folder_ / "report.html", html_report(run)},
                                                                         {folder_ / "report.md", markdown_report(run)},
                                                                         {folder_ / "report.sarif", sarif_report(run)},
                                                                         {folder_ / "junit.xml", junit_report(run)}};
  // A reader that has gone, such as `head`, must not cost the files.
  std::signal(SIGPIPE, SIG_IGN);
  std::fputs(terminal_report(run, wants_colour()).c_str(), stdout);
  std::fflush(stdout);
  write_files(files);
  return run.exit_code();
}

void show_status(const std::string& line, const std::string& milestone) {
  const bool is_new = std::exchange(last_milestone, milestone) != milestone;
  if (is_terminal(STDERR_FILENO)) {
    std::fputs(("\r\x1B[K" + line).c_str(), stderr);
  } else if (is_new) {
    std::fputs((line + '\n').c_str(), stderr);
  }
}

void clear_status() {
  if (!std::exchange(last_milestone, "").empty() && is_terminal(STDERR_FILENO)) std::fputs("\r\x1B[K", stderr);
}

}  // namespace foulplay
