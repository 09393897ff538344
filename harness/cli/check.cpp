#include "harness/campaign/check.hpp"

#include <fmt/format.h>

#include "harness/campaign/advice.hpp"
#include "harness/cli/job.hpp"
#include "harness/model/printable.hpp"
#include "reports/wording.hpp"

namespace foulplay {
namespace {

void print_transcript(const CheckedStep& step, bool verbose) {
  constexpr std::size_t shown_bytes = 200;
  const std::size_t shown_lines = verbose ? 40 : 12;
  const std::size_t left_out = step.transcript.size() - std::min(step.transcript.size(), shown_lines);
  // A command's own lines begin with its message. Where a play broke off, the cause is at the end.
  const bool from_the_end = step.broke_off;
  if (left_out > 0 && from_the_end) fmt::print("         ({} earlier lines left out)\n", left_out);
  for (const TranscriptLine& line :
       std::span(step.transcript).subspan(from_the_end ? left_out : 0, step.transcript.size() - left_out)) {
    const bool cut = step.failure.empty() && line.text.size() > shown_bytes;
    fmt::print("         {} {} {}{}\n", speaker_of(line), line.sent ? ">" : "<",
               printable(cut ? line.text.substr(0, shown_bytes) : line.text), cut ? " ..." : "");
  }
  if (left_out > 0 && !from_the_end) fmt::print("         ({} later lines left out)\n", left_out);
}

void print_advice(const Profile& profile, bool verbose) {
  std::size_t applying = 0;
  for (const RuleInfo& rule : all_rules()) {
    const std::string_view why = why_not_applicable(rule.id, profile, Mode::live);
    applying += why.empty() ? 1 : 0;
    if (verbose && !why.empty()) fmt::print("left out {}: {}\n", rule.id, why);
  }
  const std::vector<Advice> advice = advise(profile);
  fmt::print("\n{} of {} rules apply.{}\n", applying, all_rules().size(),
             advice.empty() ? "" : " These keys would bring in the most:");
  for (const Advice& each : advice)
    fmt::print("  {}: {} (docs/{})\n", each.keys, fmt::join(each.rules, ", "), each.page);
  if (!profile.guesses.empty())
    fmt::print(
        "{} keys are guesses, so what rests on them will be a lead. Take each off its `guessed` once it is right.\n",
        profile.guesses.size());
}

}  // namespace

ExitCode run_check(const JobFlags& job_flags, bool verbose) {
  Job job(job_flags);
  LiveRunner runner = job.live_runner({.transcript_lines = whole_transcript_lines});
  RunResult run{.job = "check"};
  for (const CheckedStep& step : check_profile(job.profile(), runner, run)) {
    if (!step.failure.empty()) {
      fmt::print("FAILED {}: {}\n", printable(step.name), printable(step.failure));
    } else if (step.was_only_sent) {
      fmt::print("sent   {}: nothing shows whether it was obeyed; give it `accepted` or `announced`\n",
                 printable(step.name));
    } else {
      fmt::print("ok     {}\n", printable(step.name));
    }
    if (verbose || !step.failure.empty()) print_transcript(step, verbose);
  }
  print_advice(job.profile(), verbose);
  if (run.problem.empty()) fmt::print("Next:\n  foulplay review{}\n", printable(job.replay_flags()));
  return job.finish(std::move(run));
}

}  // namespace foulplay
