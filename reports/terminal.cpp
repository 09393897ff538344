#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/model/printable.hpp"
#include "reports/report.hpp"
#include "reports/wording.hpp"

namespace foulplay {
namespace {

std::string painted(std::string_view text, ExitCode mood, bool colour) {
  const int code = mood == ExitCode::held ? 32 : mood == ExitCode::findings ? 31 : 33;
  return colour ? fmt::format("\x1B[1;{}m{}\x1B[0m", code, text) : std::string(text);
}

std::string rule_table(const RunResult& run) {
  if (run.rules.empty()) return "";
  std::string text = fmt::format("\n{:<21}{:<15}{:>7}\n", "RULE", "VERDICT", "TESTS");
  for (const RuleResult& rule : run.rules) {
    text += fmt::format("{:<21}{:<15}{:>7}{}{}\n", rule.rule, verdict_names.at(index_of(rule.verdict)), rule.tests,
                        rule.reason.empty() ? "" : "  ", printable(rule.reason));
  }
  return text;
}

// The columns are numbered, as the rules' names would not fit.
std::string command_table(const RunResult& run) {
  Rows rows = command_rule_rows(run);
  if (rows.empty()) return "";
  std::string key;
  rows.front().front() = "COMMAND x RULE";
  for (std::size_t column = 1; column < rows.front().size(); ++column)
    key += fmt::format("{}{:>3} {:<21}", column % 4 == 1 ? "\n" : "", column,
                       std::exchange(rows.front()[column], std::to_string(column)));
  return '\n' + aligned(rows) + key + '\n';
}

std::string margins(const RunResult& run) {
  std::string text;
  for (const auto& [cell, evidence] : run.evidence) {
    std::vector<std::string> edges;
    edges.reserve(evidence.margins.size());
    for (const auto& [edge, margin] : evidence.margins) edges.push_back(fmt::format("{} {}", margin, edge));
    if (!edges.empty()) text += printable(fmt::format("  {}: {}", cell.command, fmt::join(edges, "; "))) + '\n';
  }
  return text.empty() ? "" : "\nNearest to the edge of what could be paid:\n" + text;
}

std::string finding_text(const Finding& finding, std::size_t number, const RunResult& run, bool colour) {
  const RuleInfo& rule = info(finding.rule);
  const std::string heading = fmt::format("Finding {}: {} ({}, CWE-{}){}{}", number, rule.id, rule.severity, rule.cwe,
                                          finding.command.empty() ? "" : " in " + printable(finding.command),
                                          finding.in_baseline ? ", in the baseline" : "");
  std::string text =
      '\n' + painted(heading, ExitCode::findings, colour && !finding.in_baseline) + '\n' + facts_as_text(finding, run);
  if (finding.server_output.empty()) return text;
  std::string output = printable_lines(finding.server_output);
  output.pop_back();
  return text + "  output    | " + boost::replace_all_copy(output, "\n", "\n            | ") + '\n';
}

}  // namespace

std::string terminal_report(const RunResult& run, bool colour) {
  std::string text = run.job == "review" ? command_table(run) + margins(run) : "";
  for (const FigureGroup& group : figure_groups(run.figures))
    text += group.title.empty() ? '\n' + aligned(group.rows) : group.title + '\n' + aligned(group.rows, "  ");
  if (run.problem.empty() || !run.evidence.empty() || !run.findings.empty()) text += rule_table(run);
  for (std::size_t number = 0; const Finding* finding : by_severity(run))
    text += finding_text(*finding, ++number, run, colour);

  if (!run.leads.empty()) text += fmt::format("\nLeads. {}\n{}", about_leads, leads_as_text(run));
  const std::string remarks = remarks_of(run);
  return fmt::format("{}{}{}\n{}: {}\n", text, remarks.empty() ? "" : "\n", remarks,
                     painted(verdict_word(run), run.exit_code(), colour), summary_of(run));
}

}  // namespace foulplay
