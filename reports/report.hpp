#pragma once

#include <filesystem>

#include "harness/model/result.hpp"

// Every form of a run's result.
namespace foulplay {

std::string terminal_report(const RunResult& run, bool colour = false);
std::string json_report(const RunResult& run);
std::string html_report(const RunResult& run);
std::string junit_report(const RunResult& run);
std::string sarif_report(const RunResult& run);
std::string markdown_report(const RunResult& run);

// A report.json, or the one in a folder. Throws UsageError.
RunResult read_report(std::filesystem::path path);
// Marks the findings that the baseline has too, and lists those of its own that are mended.
void apply_baseline(const RunResult& baseline, RunResult& run);
// The changes in verdicts, findings and latency. Sets `worse` if the second has a new finding or a newly missed
// threshold.
std::string comparison(const RunResult& first, const RunResult& second, bool& worse);

}  // namespace foulplay
