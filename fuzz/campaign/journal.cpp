#include "fuzz/campaign/journal.hpp"

#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>

#include "harness/campaign/verdicts.hpp"
#include "harness/model/examples.hpp"
#include "harness/profile/scenario_file.hpp"

namespace foulplay {
namespace {

constexpr std::array texts{&Finding::command, &Finding::detail, &Finding::sent, &Finding::expected,
                           &Finding::seen,    &Finding::before, &Finding::after};

// Percent-encoded, because what a fuzzer sends need not be UTF-8.
std::string decoded(const json::value& text) { return percent_decoded(text.as_string()); }

Rule rule_at(const json::value& id) { return rule_named(id.as_string()).value(); }

}  // namespace

std::string write_journal(const Journal& journal) {
  json::array findings;
  for (const Finding& finding : journal.run.findings) {
    json::array words;
    for (const auto text : texts) words.emplace_back(percent_encoded(finding.*text));
    json::array transcript;
    for (const TranscriptLine& line : finding.transcript)
      transcript.push_back(json::array{line.seat, line.sent, percent_encoded(line.text)});
    findings.push_back(json::object{{"rule", finding.rule},
                                    {"texts", words},
                                    {"transcript", transcript},
                                    {"scenario", write_scenario({finding.scenario})}});
  }
  json::array evidence;
  for (const auto& [cell, each] : journal.run.evidence)
    evidence.push_back(
        json::array{cell.rule, cell.command, each.tests, json::array(each.slots.begin(), each.slots.end())});
  return json::serialize(json::object{{"executions", journal.executions},
                                      {"commands", journal.commands},
                                      {"reached_world", journal.reached_world},
                                      {"obeyed", json::value_from(journal.obeyed)},
                                      {"refused_in", json::value_from(journal.refused_in)},
                                      {"findings", findings},
                                      {"evidence", evidence}});
}

std::string unplayed_command(const Journal& journal) {
  constexpr std::int64_t often = 50;
  for (const auto& [command, matches] : journal.refused_in) {
    if (matches >= often && !journal.obeyed.contains(command))
      return fmt::format(
          "a legal {} was refused in {} matches and never obeyed, so its fouls prove nothing; mend the core, or give "
          "the command an `example` or a `setup`",
          command, matches);
  }
  return "";
}

void add_journal(Journal& total, std::string_view text) {
  const json::value journal = json::parse(text);
  total.executions += journal.at("executions").as_int64();
  total.commands += journal.at("commands").as_int64();
  total.reached_world += journal.at("reached_world").as_int64();
  for (const json::value& command : journal.at("obeyed").as_array()) total.obeyed.insert(text_of(command));
  for (const auto& [command, matches] : journal.at("refused_in").as_object())
    total.refused_in[command] += matches.as_int64();
  for (const json::value& cell : journal.at("evidence").as_array()) {
    Evidence& evidence = total.run.evidence[{rule_at(cell.at(0)), text_of(cell.at(1))}];
    evidence.tests += cell.at(2).as_int64();
    for (const json::value& slot : cell.at(3).as_array()) evidence.slots.insert(text_of(slot));
  }
  for (const json::value& entry : journal.at("findings").as_array()) {
    Finding finding{.rule = rule_at(entry.at("rule"))};
    for (std::size_t index = 0; index < texts.size(); ++index)
      finding.*texts.at(index) = decoded(entry.at("texts").at(index));
    for (const json::value& line : entry.at("transcript").as_array())
      finding.transcript.push_back({line.at(0).to_number<int>(), line.at(1).as_bool(), decoded(line.at(2))});
    gather(total.run, {.findings = {finding}},
           parse_scenario(entry.at("scenario").as_string(), "journal", nullptr).scenario);
  }
}

}  // namespace foulplay
