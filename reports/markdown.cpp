#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/model/printable.hpp"
#include "reports/report.hpp"
#include "reports/timeline.hpp"

namespace foulplay {
namespace {

// An indented block has no end that its text could forge.
std::string block(std::string lines) {
  if (lines.ends_with('\n')) lines.pop_back();
  return lines.empty() ? "" : "\n    " + boost::replace_all_copy(lines, "\n", "\n    ") + '\n';
}

}  // namespace

// Whatever a user or a server wrote is in a code block, where no markup, link or mention is live.
std::string markdown_report(const RunResult& run) {
  std::string text = fmt::format("## Foulplay {}: {}\n\n{}\n", run.job, verdict_word(run), summary_of(run));
  text += block(printable("Profile " + run.profile + ", server " + run.server));

  for (const Finding* finding : by_severity(run)) {
    const RuleInfo& rule = info(finding->rule);
    text += fmt::format("\n### {} ({}, CWE-{}){}\n", rule.id, rule.severity, rule.cwe,
                        finding->in_baseline ? ", in the baseline" : "");
    constexpr std::size_t most_lines = 8;
    text += block(title_of(*finding) + '\n' + facts_as_text(*finding, run) +
                  as_text(foul_timeline(*finding), "foul", most_lines) +
                  as_text(control_timeline(*finding), "control", most_lines));
  }
  if (!run.leads.empty()) text += fmt::format("\n### Leads\n\n{}\n{}", about_leads, block(leads_as_text(run)));
  if (const std::string skipped = skipped_line(run); !skipped.empty()) text += '\n' + skipped + '\n';
  if (const std::string remarks = remarks_of(run); !remarks.empty()) text += "\n### Remarks\n" + block(remarks);
  std::string figures;
  for (const FigureGroup& group : figure_groups(run.figures))
    figures += group.title.empty() ? aligned(group.rows) : group.title + '\n' + aligned(group.rows, "  ");
  if (!figures.empty()) text += "\n### Figures\n" + block(figures);
  if (!run.rules.empty()) text += "\n### Rules\n\n| Rule | Verdict | Tests |\n|---|---|--:|\n";
  for (const RuleResult& rule : run.rules) {
    if (rule.verdict != Verdict::not_applicable)
      text += fmt::format("| `{}` | {} | {} |\n", rule.rule, verdict_names.at(index_of(rule.verdict)), rule.tests);
  }
  return text;
}

}  // namespace foulplay
