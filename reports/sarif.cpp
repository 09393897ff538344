#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "harness/model/printable.hpp"
#include "reports/report.hpp"
#include "reports/wording.hpp"

namespace foulplay {
namespace {

json::object text(std::string_view words) { return {{"text", words}}; }

std::string_view level_of(const RuleInfo& rule) {
  return rule.severity == "low" ? "note" : rule.severity == "medium" ? "warning" : "error";
}

json::object rule_json(const RuleInfo& rule) {
  // GitHub takes its severity from a score on the scale of CVSS.
  static const std::map<std::string_view, std::string_view> scores{
      {"critical", "9.5"}, {"high", "8.0"}, {"medium", "5.5"}, {"low", "2.5"}};
  return {{"id", rule.id},
          {"shortDescription", text(fmt::format("{} is violated", rule.id))},
          {"fullDescription", text(rule.holds_when)},
          {"help", text(rule.remedy)},
          {"defaultConfiguration", json::object{{"level", level_of(rule)}}},
          {"properties", json::object{{"tags", json::array{"security", fmt::format("external/cwe/cwe-{}", rule.cwe)}},
                                      {"security-severity", scores.at(rule.severity)}}}};
}

// The command's line in the profile. With no profile, the finding's own file.
json::object location_of(const Finding& finding, const RunResult& run) {
  const std::filesystem::path file = run.profile_file.empty() ? finding.file : run.profile_file;
  const std::string path = file.is_absolute() ? std::filesystem::proximate(file) : file.lexically_normal();
  const auto line = run.command_lines.find(finding.command);
  const std::string uri = boost::urls::encode(path.empty() ? "report.json" : path, boost::urls::unreserved_chars + '/');
  const int start = line == run.command_lines.end() ? 1 : line->second;
  return {
      {"physicalLocation",
       json::object{
           {"artifactLocation", json::object{{"uri", uri}}},
           {"region", json::object{{"startLine", start}, {"startColumn", 1}, {"endLine", start}, {"endColumn", 2}}}}}};
}

// In a message, square brackets would make a link, and braces a placeholder (SARIF 3.11.5 and 3.11.6).
std::string inert(std::string message) {
  for (const auto& [from, to] : {std::pair("\\", "\\\\"), {"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}})
    boost::replace_all(message, from, to);
  return message;
}

}  // namespace

std::string sarif_report(const RunResult& run) {
  json::array rules;
  for (const RuleInfo& rule : all_rules()) rules.push_back(rule_json(rule));
  json::array results;
  for (const Finding& finding : run.findings) {
    if (!finding.cause.empty()) continue;
    const RuleInfo& rule = info(finding.rule);
    results.push_back(
        json::object{{"ruleId", rule.id},
                     {"ruleIndex", &rule - all_rules().data()},
                     {"level", level_of(rule)},
                     {"message", text(inert(title_of(finding) + ".\n" + facts_as_text(finding, run)))},
                     {"locations", json::array(1, location_of(finding, run))},
                     {"partialFingerprints", json::object{{"primaryLocationLineHash", finding.fingerprint()}}}});
  }
  // As a result, each would be an alert.
  json::array leads;
  for (const Lead& lead : run.leads)
    leads.push_back(json::object{
        {"level", "note"}, {"message", text(inert("Lead: " + title_of(lead) + ".\nsent: " + printable(lead.sent)))}});
  const json::object only_run{
      {"tool",
       json::object{
           {"driver", json::object{{"name", "Foulplay"}, {"semanticVersion", FOULPLAY_VERSION}, {"rules", rules}}}}},
      {"invocations", json::array(1, json::object{{"executionSuccessful", run.problem.empty() || !run.findings.empty()},
                                                  {"toolExecutionNotifications", leads},
                                                  {"properties", json::object{{"partial", run.partial}}}})},
      {"results", results}};
  return json::serialize(json::object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                      {"version", "2.1.0"},
                                      {"runs", json::array(1, only_run)}}) +
         '\n';
}

}  // namespace foulplay
