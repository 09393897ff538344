#include <boost/json/serialize.hpp>

#include "reports/printable.hpp"
#include "reports/report.hpp"

namespace foulplay {
namespace {

constexpr int format_version = 1;

json::object finding_json(const Finding& finding) {
  const RuleInfo& rule = info(finding.rule);
  json::array transcript;
  for (const TranscriptLine& line : finding.transcript) {
    const json::value seat = line.seat < max_players ? json::value(line.seat + 1)
                                                     : json::value(line.seat == spectator_seat ? "spectator" : "guest");
    transcript.push_back(
        json::object{{"seat", seat}, {"direction", line.sent ? "sent" : "received"}, {"text", printable(line.text)}});
  }
  return {{"rule", rule.id},
          {"severity", rule.severity},
          {"cwe", rule.cwe},
          {"command", finding.command},
          {"detail", printable(finding.detail)},
          {"probe", finding.scenario.title},
          {"sent", printable(finding.sent)},
          {"expected", printable(finding.expected)},
          {"seen", printable(finding.seen)},
          {"remedy", rule.remedy},
          {"scenario", printable(finding.file)},
          {"steps", finding.scenario.steps.size()},
          {"transcript", transcript}};
}

json::object cell_json(const Cell& cell, const Evidence& evidence) {
  json::object margins;
  for (const auto& [edge, margin] : evidence.margins) margins[edge] = margin;
  return {{"rule", info(cell.rule).id},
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
  json::array notes;
  for (const RuleResult& rule : run.rules) {
    rules.push_back(json::object{{"id", info(rule.rule).id},
                                 {"verdict", verdict_names.at(index_of(rule.verdict))},
                                 {"tests", rule.tests},
                                 {"reason", printable(rule.reason)}});
  }
  for (const Finding& finding : run.findings) findings.push_back(finding_json(finding));
  for (const auto& [cell, evidence] : run.evidence) coverage.push_back(cell_json(cell, evidence));
  for (const std::string& note : run.notes) notes.emplace_back(printable(note));
  const json::object report{{"version", format_version},
                            {"job", run.job},
                            {"profile", printable(run.profile)},
                            {"server", run.server},
                            {"seed", run.seed},
                            {"seconds", run.seconds},
                            {"exit_code", index_of(run.exit_code())},
                            {"problem", printable(run.problem)},
                            {"notes", notes},
                            {"rules", rules},
                            {"findings", findings},
                            {"coverage", coverage},
                            {"figures", run.figures}};
  return json::serialize(report) + '\n';
}

}  // namespace foulplay
