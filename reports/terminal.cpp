#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/model/printable.hpp"
#include "reports/report.hpp"
#include "reports/timeline.hpp"

namespace foulplay {
namespace {

std::string painted(std::string_view text, ExitCode mood, bool colour) {
  const int code = mood == ExitCode::held ? 32 : mood == ExitCode::findings ? 31 : 33;
  return colour ? fmt::format("\x1B[1;{}m{}\x1B[0m", code, text) : std::string(text);
}

// The rest is in report.html.
std::string verdicts_of(const RunResult& run) {
  constexpr std::size_t width = 100;
  std::string open;
  std::string held;
  for (const RuleResult& rule : run.rules) {
    if (rule.verdict == Verdict::inconclusive)
      open += fmt::format("Inconclusive: {}: {}\n", rule.rule, printable(rule.reason));
    if (rule.verdict != Verdict::held) continue;
    held += held.empty()                                        ? "Held, in so many tests: "
            : held.size() - (held.rfind('\n') + 1) > width - 30 ? ",\n  "
                                                                : ", ";
    held += fmt::format("{} {}", rule.rule, rule.tests);
  }
  return open + held + (held.empty() ? "" : "\n");
}

std::string finding_text(const Finding& finding, std::size_t number, const RunResult& run, bool colour) {
  const RuleInfo& rule = info(finding.rule);
  const std::string heading = fmt::format("Finding {}: {} ({}, CWE-{}){}{}", number, rule.id, rule.severity, rule.cwe,
                                          finding.command.empty() ? "" : " in " + printable(finding.command),
                                          finding.in_baseline ? ", in the baseline" : "");
  std::string text =
      '\n' + painted(heading, ExitCode::findings, colour && !finding.in_baseline) + '\n' + facts_as_text(finding, run);
  constexpr std::size_t few = 4;
  if (!finding.control.empty())
    text += as_text(foul_timeline(finding), "foul", few) + as_text(control_timeline(finding), "control", few);
  if (finding.server_output.empty()) return text;
  std::string output = printable_lines(finding.server_output);
  output.pop_back();
  return text + "  output    | " + boost::replace_all_copy(output, "\n", "\n            | ") + '\n';
}

}  // namespace

std::string terminal_report(const RunResult& run, bool colour) {
  std::string text;
  for (std::size_t number = 0; const Finding* finding : by_severity(run))
    text += finding_text(*finding, ++number, run, colour);
  if (!run.leads.empty()) text += fmt::format("\nLeads. {}\n{}", about_leads, leads_as_text(run));
  if (!run.rules.empty() && (run.problem.empty() || !run.evidence.empty() || !run.findings.empty())) {
    const std::string skipped = skipped_line(run);
    text += '\n' + skipped + (skipped.empty() ? "" : "\n") + verdicts_of(run);
  }
  for (const FigureGroup& group : figure_groups(run.figures))
    text += group.title.empty() ? '\n' + aligned(group.rows) : group.title + '\n' + aligned(group.rows, "  ");
  const std::string remarks = remarks_of(run);
  return fmt::format("{}{}{}\n{}: {}\n", text, remarks.empty() ? "" : "\n", remarks,
                     painted(verdict_word(run), run.exit_code(), colour), summary_of(run));
}

}  // namespace foulplay
