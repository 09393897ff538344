#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "harness/model/printable.hpp"
#include "reports/report.hpp"
#include "reports/wording.hpp"

namespace foulplay {

// A case for each rule and each threshold. What is inconclusive is an error, as it fails the run too.
std::string junit_report(const RunResult& run) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  std::map<std::string, int> counts;
  const auto add_case = [&](std::string_view name, const std::string& outcome, std::string_view message,
                            const std::string& details = "") {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = printable("foulplay." + run.job).c_str();
    test.append_attribute("name") = printable(name).c_str();
    ++counts["tests"];
    if (outcome.empty()) return;
    ++counts[outcome];
    pugi::xml_node node = test.append_child(outcome.c_str());
    node.append_attribute("message") = printable(message).c_str();
    node.text() = details.c_str();
  };

  for (const RuleResult& rule : run.rules) {
    std::string details;
    for (const Finding& finding : run.findings) {
      if (finding.rule == rule.rule && !finding.in_baseline)
        details += title_of(finding) + '\n' + facts_as_text(finding, run);
    }
    const std::string_view id = rule.rule;
    if (!details.empty()) {
      add_case(id, "failure", fmt::format("Violated: {}", info(rule.rule).holds_when), details);
    } else if (rule.verdict == Verdict::violated) {
      add_case(id, "skipped", "its findings are in the baseline");
    } else {
      add_case(id,
               rule.verdict == Verdict::held           ? ""
               : rule.verdict == Verdict::inconclusive ? "error"
                                                       : "skipped",
               rule.reason);
    }
  }
  for (const ThresholdResult& threshold : run.thresholds)
    add_case(threshold.text, threshold.met ? "" : run.problem.empty() ? "failure" : "error", "seen: " + threshold.seen);
  if (!run.problem.empty()) add_case(run.partial ? "the run, which is partial" : "the run", "error", run.problem);

  if (!run.leads.empty())
    suite.append_child("system-out").text() = fmt::format("Leads. {}\n{}", about_leads, leads_as_text(run)).c_str();

  suite.append_attribute("name") = printable(fmt::format("foulplay {} {}", run.job, run.profile)).c_str();
  for (const auto& [attribute, outcome] :
       {std::pair("tests", "tests"), {"failures", "failure"}, {"errors", "error"}, {"skipped", "skipped"}})
    suite.append_attribute(attribute) = counts[outcome];
  suite.append_attribute("time") = fmt::format("{:.3f}", run.seconds).c_str();
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace foulplay
