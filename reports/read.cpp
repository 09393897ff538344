#include <fmt/core.h>

#include <boost/json/parse.hpp>

#include "harness/model/files.hpp"
#include "reports/report.hpp"

namespace foulplay {
namespace {

std::string text_at(const json::value& parent, std::string_view key) { return std::string(parent.at(key).as_string()); }

std::vector<std::string> texts_at(const json::value& parent, std::string_view key) {
  std::vector<std::string> texts;
  for (const json::value& item : parent.at(key).as_array()) texts.emplace_back(item.as_string());
  return texts;
}

// One that reports of the first release lack.
json::value later_key(const json::value& parent, std::string_view key, const json::value& otherwise) {
  return parent.as_object().contains(key) ? parent.at(key) : otherwise;
}

Rule rule_at(const json::value& parent, std::string_view key) {
  const auto rule = rule_named(text_at(parent, key));
  if (!rule) throw UsageError("it has the rule " + text_at(parent, key) + ", which needs a newer release");
  return *rule;
}

std::vector<TranscriptLine> read_transcript(const json::value& saved) {
  std::vector<TranscriptLine> lines;
  for (const json::value& line : saved.as_array()) {
    const json::value& seat = line.at("seat");
    lines.push_back(
        {seat.is_string() ? (seat == "guest" ? guest_seat : spectator_seat) : seat.to_number<std::uint8_t>() - 1,
         line.at("direction") == "sent", text_at(line, "text")});
  }
  return lines;
}

Finding read_finding(const json::value& saved) {
  Finding finding{.rule = rule_at(saved, "rule"),
                  .command = text_at(saved, "command"),
                  .detail = text_at(saved, "detail"),
                  .sent = text_at(saved, "sent"),
                  .expected = text_at(saved, "expected"),
                  .seen = text_at(saved, "seen"),
                  .before = text_at(saved, "before"),
                  .after = text_at(saved, "after"),
                  .server_output = text_at(saved, "server_output"),
                  .in_baseline = later_key(saved, "in_baseline", false).as_bool(),
                  .scenario = {.title = text_at(saved, "probe")},
                  .file = text_at(saved, "scenario"),
                  .reproducible = later_key(saved, "reproducible", true).as_bool(),
                  .site = text_of(later_key(saved, "died_at", ""))};
  finding.transcript = read_transcript(saved.at("transcript"));
  finding.control = read_transcript(later_key(saved, "control", json::array()));
  finding.script_file = text_of(later_key(saved, "script", ""));
  return finding;
}

RunResult read_run(const json::value& saved) {
  if (saved.at("version") != report_version)
    throw UsageError(fmt::format("this release reads reports of version {}", report_version));
  RunResult run{.job = text_at(saved, "job"),
                .profile = text_at(saved, "profile"),
                .profile_file = text_at(saved, "profile_file"),
                .server = text_at(saved, "server"),
                .seed = saved.at("seed").to_number<std::int64_t>(),
                .seconds = saved.at("seconds").to_number<double>(),
                .problem = text_at(saved, "problem"),
                .notes = texts_at(saved, "notes"),
                .commands = texts_at(saved, "commands"),
                .figures = saved.at("figures").as_object(),
                .series = saved.at("series").as_object()};
  for (const json::value& rule : saved.at("rules").as_array()) {
    const auto* verdict = std::ranges::find(verdict_names, text_at(rule, "verdict"));
    if (verdict == verdict_names.end()) throw UsageError("it has an unknown verdict");
    run.rules.push_back({rule_at(rule, "id"), static_cast<Verdict>(verdict - verdict_names.begin()),
                         rule.at("tests").to_number<std::int64_t>(), text_at(rule, "reason")});
  }
  for (const json::value& finding : saved.at("findings").as_array()) {
    run.findings.push_back(read_finding(finding));
    const std::string cause = run.findings.back().fingerprint();
    const json::value also = later_key(finding, "also", json::array());
    for (const json::value& sign : also.as_array()) run.findings.emplace_back(read_finding(sign)).cause = cause;
  }
  const json::value leads = later_key(saved, "leads", json::array());
  for (const json::value& lead : leads.as_array())
    run.leads.push_back({text_at(lead, "command"), text_at(lead, "what"), text_at(lead, "sent"), text_at(lead, "probe"),
                         text_of(later_key(lead, "seen", ""))});
  run.partial = later_key(saved, "partial", false).as_bool();
  for (const json::value& cell : saved.at("coverage").as_array())
    run.evidence[{rule_at(cell, "rule"), text_at(cell, "command")}].tests = cell.at("tests").to_number<std::int64_t>();
  for (const json::value& threshold : saved.at("thresholds").as_array())
    run.thresholds.push_back(
        {text_at(threshold, "threshold"), text_at(threshold, "seen"), threshold.at("met").as_bool()});
  return run;
}

}  // namespace

RunResult read_report(std::filesystem::path path) {
  if (std::filesystem::is_directory(path)) path /= "report.json";
  const json::value saved = read_json_file(path, std::size_t{256} << 20U);
  try {
    return read_run(saved);
  } catch (const UsageError& error) {
    throw UsageError(path.string() + ": " + error.what());
  } catch (const std::exception&) {
    throw UsageError(path.string() + ": it is not a report.json of Foulplay's: a key is missing, or of the wrong type");
  }
}

}  // namespace foulplay
