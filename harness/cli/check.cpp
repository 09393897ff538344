#include "harness/campaign/check.hpp"

#include <fmt/core.h>

#include "harness/cli/job.hpp"
#include "harness/model/printable.hpp"
#include "reports/wording.hpp"

namespace foulplay {

ExitCode run_check(const JobFlags& job_flags) {
  constexpr std::size_t shown_bytes = 200;
  constexpr std::size_t shown_lines = 40;
  Job job(job_flags);
  LiveRunner runner = job.live_runner({.transcript_lines = whole_transcript_lines});
  RunResult run{.job = "check"};
  for (const CheckedStep& step : check_profile(job.profile(), runner, run)) {
    fmt::print("{} {}{}\n", step.failure.empty() ? "ok    " : "FAILED", printable(step.name),
               step.failure.empty() ? "" : ": " + printable(step.failure));
    // What went wrong is at the end, and what went right at the start.
    const std::size_t left_out = step.transcript.size() - std::min(step.transcript.size(), shown_lines);
    const auto lines =
        std::span(step.transcript).subspan(step.failure.empty() ? 0 : left_out, step.transcript.size() - left_out);
    if (left_out > 0)
      fmt::print("         ({} {} lines left out)\n", left_out, step.failure.empty() ? "later" : "earlier");
    for (const TranscriptLine& line : lines) {
      const bool cut = step.failure.empty() && line.text.size() > shown_bytes;
      fmt::print("         {} {} {}{}\n", speaker_of(line), line.sent ? ">" : "<",
                 printable(cut ? line.text.substr(0, shown_bytes) : line.text), cut ? " ..." : "");
    }
  }
  for (const RuleInfo& rule : all_rules()) {
    const std::string_view why = why_not_applicable(rule.id, job.profile(), Mode::live);
    if (!why.empty()) fmt::print("left out {}: {}\n", rule.id, why);
  }
  return job.finish(std::move(run));
}

}  // namespace foulplay
