#include <fmt/core.h>

#include <kainjow/mustache.hpp>

#include "harness/model/printable.hpp"
#include "reports/charts.hpp"
#include "reports/report.hpp"
#include "reports/timeline.hpp"

namespace foulplay {

std::string_view report_template(std::string_view file);

namespace {

using kainjow::mustache::data;
using Members = kainjow::mustache::object;

data words(std::string_view text) { return printable(text); }
// Mustache takes an empty string for true.
data if_any(const std::string& text) { return text.empty() ? data(false) : data(text); }

template <class Items, class Convert>
data list(const Items& items, Convert convert) {
  data all(data::type::list);
  for (const auto& item : items) all.push_back(convert(item));
  return all;
}

data table(const Rows& rows, bool headed) {
  const auto cells = [](const std::vector<std::string>& row) {
    return Members{{"first", row.front()}, {"cells", list(std::span(row).subspan(1), [](const std::string& cell) {
                                              return Members{{"text", cell == "." ? "" : cell}, {"bad", cell == "!"}};
                                            })}};
  };
  return Members{{"head", headed ? data(cells(rows.front())) : data(false)},
                 {"rows", list(std::span(rows).subspan(headed ? 1 : 0), cells)}};
}

// Each line, marked if the other side does not have it.
data state_lines(const std::string& text, const std::string& other) {
  data lines(data::type::list);
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
    const std::string line = text.substr(start, end - start);
    lines.push_back(Members{{"text", words(line)}, {"changed", other.find(line + '\n') == std::string::npos}});
  }
  return lines;
}

data timeline_data(const SeatTimeline& timeline, const char* caption, const char* mark, std::size_t most_rows = 10) {
  const auto row = [&](const SeatTimeline::Line& line) {
    std::size_t column = 0;
    return Members{{"cells", list(timeline.seats, [&](const std::string& seat) {
                      return Members{{"seat", seat},
                                     {"is_said", column++ == line.column},
                                     {"mark", line.is_the_one ? mark : "line"},
                                     {"sent", line.sent},
                                     {"text", line.text}};
                    })}};
  };
  return Members{{"caption", caption},
                 {"seats", list(timeline.seats, [](const std::string& seat) { return data(seat); })},
                 {"rows", list(std::span(timeline.lines).first(std::min(most_rows, timeline.lines.size())), row)}};
}

data finding_data(const Finding& finding, const RunResult& run, bool is_among_the_first) {
  data timelines(data::type::list);
  timelines.push_back(timeline_data(foul_timeline(finding), "With the foul", "changed"));
  if (!finding.control.empty()) timelines.push_back(timeline_data(control_timeline(finding), "Its control", "fair"));
  const RuleInfo& rule = info(finding.rule);
  return Members{{"title", title_of(finding)},
                 {"severity", words(rule.severity)},
                 {"cwe", std::to_string(rule.cwe)},
                 {"holds_when", words(rule.holds_when)},
                 {"known", finding.in_baseline},
                 {"facts", list(facts_of(finding, run),
                                [](const auto& fact) {
                                  return Members{{"label", words(fact.first)},
                                                 {"text", fact.second},
                                                 {"code", fact.first == "sent" || fact.first == "replay" ||
                                                              fact.first == "input" || fact.first == "script"}};
                                })},
                 {"has_transcript", !finding.transcript.empty()},
                 {"is_among_the_first", is_among_the_first},
                 {"whole", timeline_data(foul_timeline(finding, true), "With what led up to it", "changed", SIZE_MAX)},
                 {"timelines", timelines},
                 {"has_state", !finding.after.empty()},
                 {"before", state_lines(finding.before, finding.after)},
                 {"after", state_lines(finding.after, finding.before)},
                 {"output", if_any(printable_lines(finding.server_output))}};
}

data rule_data(const RuleResult& rule) {
  const std::string_view verdict = verdict_names.at(index_of(rule.verdict));
  return Members{{"id", words(rule.rule)},
                 {"result", words(verdict)},
                 {"tests", std::to_string(rule.tests)},
                 {"meaning", words(rule.reason.empty() ? info(rule.rule).holds_when : rule.reason)}};
}

std::vector<std::string> margins_of(const RunResult& run) {
  std::vector<std::string> lines;
  for (const auto& [cell, evidence] : run.evidence) {
    for (const auto& [edge, margin] : evidence.margins)
      lines.push_back(fmt::format("{}: {} {}", cell.command, margin, edge));
  }
  return lines;
}

}  // namespace

std::string html_report(const RunResult& run) {
  // Under load, few rules are judged by command.
  const Rows grid = run.series.contains("plan") ? Rows() : command_rule_rows(run);
  const std::vector<Chart> charts = charts_of(run);
  const std::vector<std::string> margins = margins_of(run);
  constexpr int few = 3;
  int shown = 0;
  const auto rules_that = [&](bool applied) {
    std::vector<RuleResult> rules = run.rules;
    std::erase_if(rules, [&](const RuleResult& rule) { return (rule.verdict == Verdict::not_applicable) == applied; });
    std::ranges::sort(rules, {},
                      [](const RuleResult& rule) { return std::pair(rule.verdict == Verdict::held, rule.rule); });
    return list(rules, rule_data);
  };
  const Members page{
      {"job", words(run.job)},
      {"profile", words(run.profile)},
      {"server", words(run.server)},
      {"seed", std::to_string(run.seed)},
      {"version", FOULPLAY_VERSION},
      {"verdict", words(verdict_word(run))},
      {"summary", summary_of(run)},
      {"problem", if_any(printable(run.problem))},
      {"capacity", run.figures.contains("players") ? words(text_of(run.figures.at("players"))) : data(false)},
      {"has_remarks", !run.notes.empty() || !run.mended.empty() || !run.thresholds.empty()},
      {"notes", list(run.notes, words)},
      {"mended", list(run.mended, words)},
      {"thresholds", list(run.thresholds,
                          [](const ThresholdResult& each) {
                            return Members{{"text", words(each.text)}, {"seen", words(each.seen)}, {"met", each.met}};
                          })},
      {"has_findings", !run.findings.empty()},
      {"findings",
       list(by_severity(run), [&](const Finding* finding) { return finding_data(*finding, run, ++shown <= few); })},
      {"has_leads", !run.leads.empty()},
      {"about_leads", words(about_leads)},
      {"leads", list(run.leads,
                     [](const Lead& lead) {
                       return Members{{"title", title_of(lead)},
                                      {"sent", words(lead.sent)},
                                      {"seen", if_any(printable(lead.seen))}};
                     })},
      {"has_charts", !charts.empty()},
      {"charts", list(charts,
                      [](const Chart& chart) {
                        int index = 0;
                        return Members{{"title", chart.title},
                                       {"svg", chart.svg},
                                       {"legend", list(chart.legend, [&](const std::string& name) {
                                          return Members{{"name", name}, {"index", std::to_string(index++)}};
                                        })}};
                      })},
      {"has_figures", !run.figures.empty()},
      {"figures", list(figure_groups(run.figures),
                       [](const FigureGroup& group) {
                         return Members{{"caption", group.title.empty() ? "the run" : group.title},
                                        {"wide", group.headed},
                                        {"table", table(group.rows, group.headed)}};
                       })},
      {"has_rules", !run.rules.empty()},
      {"rules", rules_that(true)},
      {"skipped", if_any(skipped_line(run))},
      {"skipped_rules", rules_that(false)},
      {"has_margins", !margins.empty()},
      {"margins", list(margins, words)},
      {"grid", grid.empty() ? data(false) : table(grid, true)},
      {"cells_of_table", kainjow::mustache::partial([] { return std::string(report_template("table.html")); })},
      {"timeline", kainjow::mustache::partial([] { return std::string(report_template("timeline.html")); })},
      {"style", std::string(report_template("report.css"))}};
  return kainjow::mustache::mustache(std::string(report_template("report.html"))).render(page);
}

}  // namespace foulplay
