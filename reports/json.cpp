#include <boost/json/serialize.hpp>

#include "harness/model/printable.hpp"
#include "reports/report.hpp"
#include "reports/wording.hpp"

namespace foulplay {
namespace {

json::array texts(const std::vector<std::string>& lines) {
  json::array items;
  for (const std::string& line : lines) items.emplace_back(printable(line));
  return items;
}

json::array transcript_json(const std::vector<TranscriptLine>& lines) {
  json::array transcript;
  for (const TranscriptLine& line : lines) {
    const json::value seat = line.seat < max_players ? json::value(line.seat + 1)
                                                     : json::value(line.seat == spectator_seat ? "spectator" : "guest");
    transcript.push_back(
        json::object{{"seat", seat}, {"direction", line.sent ? "sent" : "received"}, {"text", printable(line.text)}});
  }
  return transcript;
}

json::object finding_json(const Finding& finding, const RunResult& run) {
  json::array also;
  for (const Finding* sign : beneath(finding, run)) also.push_back(finding_json(*sign, run));
  const RuleInfo& rule = info(finding.rule);
  return {{"rule", rule.id},
          {"fingerprint", finding.fingerprint()},
          {"in_baseline", finding.in_baseline},
          {"severity", rule.severity},
          {"cwe", rule.cwe},
          {"command", finding.command},
          {"detail", printable(finding.detail)},
          {"probe", printable(finding.scenario.title)},
          {"sent", printable(finding.sent)},
          {"expected", printable(finding.expected)},
          {"seen", printable(finding.seen)},
          {"before", printable_lines(finding.before)},
          {"after", printable_lines(finding.after)},
          {"server_output", printable_lines(finding.server_output)},
          {"remedy", rule.remedy},
          {"scenario", printable(finding.file)},
          {"steps", finding.scenario.steps.size()},
          {"transcript", transcript_json(finding.transcript)},
          {"control", transcript_json(finding.control)},
          {"script", printable(finding.script_file)},
          {"reproducible", finding.reproducible},
          {"died_at", printable(finding.site)},
          {"also", also}};
}

json::object cell_json(const Cell& cell, const Evidence& evidence) {
  json::object margins;
  for (const auto& [edge, margin] : evidence.margins) margins[edge] = margin;
  return {{"rule", cell.rule},
          {"command", cell.command},
          {"tests", evidence.tests},
          {"slots", json::array(evidence.slots.begin(), evidence.slots.end())},
          {"margins", margins}};
}

}  // namespace

std::string json_report(const RunResult& run) {
  json::array rules;
  json::array findings;
  json::array coverage;
  json::array thresholds;
  for (const RuleResult& rule : run.rules) {
    rules.push_back(json::object{{"id", rule.rule},
                                 {"verdict", verdict_names.at(index_of(rule.verdict))},
                                 {"tests", rule.tests},
                                 {"reason", printable(rule.reason)}});
  }
  for (const Finding& finding : run.findings) {
    if (finding.cause.empty()) findings.push_back(finding_json(finding, run));
  }
  json::array leads;
  for (const Lead& lead : run.leads) {
    leads.push_back(json::object{{"command", printable(lead.command)},
                                 {"what", printable(lead.what)},
                                 {"sent", printable(lead.sent)},
                                 {"probe", printable(lead.probe)},
                                 {"seen", printable(lead.seen)}});
  }
  for (const auto& [cell, evidence] : run.evidence) coverage.push_back(cell_json(cell, evidence));
  for (const ThresholdResult& each : run.thresholds)
    thresholds.push_back(
        json::object{{"threshold", printable(each.text)}, {"seen", printable(each.seen)}, {"met", each.met}});
  const json::object report{{"version", report_version},
                            {"job", run.job},
                            {"profile", printable(run.profile)},
                            {"profile_file", printable(run.profile_file)},
                            {"server", printable(run.server)},
                            {"seed", run.seed},
                            {"seconds", run.seconds},
                            {"exit_code", index_of(run.exit_code())},
                            {"problem", printable(run.problem)},
                            {"partial", run.partial},
                            {"notes", texts(run.notes)},
                            {"commands", texts(run.commands)},
                            {"mended", texts(run.mended)},
                            {"thresholds", thresholds},
                            {"rules", rules},
                            {"findings", findings},
                            {"leads", leads},
                            {"coverage", coverage},
                            {"figures", run.figures},
                            {"series", run.series}};
  return json::serialize(report) + '\n';
}

}  // namespace foulplay
