#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "reports/printable.hpp"
#include "reports/report.hpp"

namespace foulplay {
namespace {

std::string rule_table(const RunResult& run) {
  if (run.rules.empty()) return "";
  std::string text = fmt::format("\n{:<21}{:<15}{:>7}\n", "RULE", "VERDICT", "TESTS");
  for (const RuleResult& rule : run.rules) {
    text += fmt::format("{:<21}{:<15}{:>7}{}{}\n", info(rule.rule).id, verdict_names.at(index_of(rule.verdict)),
                        rule.tests, rule.reason.empty() ? "" : "  ", printable(rule.reason));
  }
  return text;
}

// Tests by command and rule; a ! marks a finding. The columns are numbered, as the rules' names would not fit.
std::string command_table(const RunResult& run) {
  std::vector<Rule> columns;
  for (const RuleResult& each : run.rules) {
    const auto in_column = [&](const auto& entry) {
      return entry.first.rule == each.rule && !entry.first.command.empty();
    };
    if (std::ranges::any_of(run.evidence, in_column)) columns.push_back(each.rule);
  }
  if (columns.empty() || run.job != "review") return "";
  std::string text = fmt::format("\n{:<18}", "COMMAND x RULE");
  std::string key;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    text += fmt::format("{:>5}", index + 1);
    key += fmt::format("{}{:>3} {:<21}", index % 4 == 0 ? "\n" : "", index + 1, info(columns[index]).id);
  }
  for (const std::string& command : run.commands) {
    text += fmt::format("\n{:<18}", printable(command));
    for (const Rule rule : columns) {
      const auto cell = run.evidence.find({rule, command});
      const bool violated = std::ranges::any_of(
          run.findings, [&](const Finding& finding) { return finding.rule == rule && finding.command == command; });
      const std::int64_t tests = cell == run.evidence.end() ? 0 : cell->second.tests;
      text += fmt::format("{:>5}", violated       ? "!"
                                   : tests == 0   ? "."
                                   : tests > 9999 ? fmt::format("{}k", tests / 1000)
                                                  : std::to_string(tests));
    }
  }
  return text + '\n' + key + '\n';
}

std::string margins(const RunResult& run) {
  std::string text;
  for (const auto& [cell, evidence] : run.evidence) {
    std::vector<std::string> edges;
    edges.reserve(evidence.margins.size());
    for (const auto& [edge, margin] : evidence.margins) edges.push_back(fmt::format("{} {}", margin, edge));
    if (!edges.empty()) text += printable(fmt::format("  {}: {}", cell.command, fmt::join(edges, "; "))) + '\n';
  }
  return text.empty() || run.job != "review" ? "" : "\nNearest to the edge of what could be paid:\n" + text;
}

std::string finding_text(const Finding& finding, std::size_t number, std::string_view replay_flags) {
  const RuleInfo& rule = info(finding.rule);
  std::string text = fmt::format("\nFinding {}: {} ({}, CWE-{}){}\n", number, rule.id, rule.severity, rule.cwe,
                                 finding.command.empty() ? "" : " in " + printable(finding.command));
  const auto line = [&](std::string_view label, std::string_view value) {
    if (!value.empty()) text += fmt::format("  {:<10}{}\n", label, printable(value));
  };
  line("probe", finding.scenario.title);
  line("sent", finding.sent);
  line("expected", finding.expected);
  line("seen", finding.seen);
  line("remedy", rule.remedy);
  if (finding.file.ends_with(".input")) {
    line("input", finding.file);
  } else if (!finding.file.empty())
    line("replay", fmt::format("foulplay replay {}{}", shell_word(finding.file), replay_flags));
  return text;
}

std::string figures(const json::object& values, const std::string& indent) {
  std::string text;
  for (const auto& [name, value] : values) {
    const std::string label = indent + printable(boost::replace_all_copy(std::string(name), "_", " "));
    if (value.is_object()) {
      if (!value.get_object().empty()) text += label + '\n' + figures(value.get_object(), indent + "  ");
    } else {
      text += fmt::format("{:<34} {}\n", label,
                          value.is_double() ? fmt::format("{:.2f}", value.get_double()) : printable(text_of(value)));
    }
  }
  return text;
}

std::string conclusion(const RunResult& run) {
  const auto with = [&](Verdict verdict) { return std::ranges::count(run.rules, verdict, &RuleResult::verdict); };
  const std::string word = run.exit_code() == ExitCode::held       ? "PASSED"
                           : run.exit_code() == ExitCode::findings ? "FAILED"
                                                                   : "INCONCLUSIVE";
  return fmt::format("\n{}: {} finding{}; rules: {} held, {} violated, {} inconclusive, {} not applicable ({:.1f} s)\n",
                     word, run.findings.size(), run.findings.size() == 1 ? "" : "s", with(Verdict::held),
                     with(Verdict::violated), with(Verdict::inconclusive), with(Verdict::not_applicable), run.seconds);
}

}  // namespace

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("/._-:").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return '\'' + boost::replace_all_copy(std::string(text), "'", R"('\'')") + '\'';
}

std::string terminal_report(const RunResult& run, std::string_view replay_flags) {
  std::string text = command_table(run) + margins(run);
  if (!run.figures.empty()) text += '\n' + figures(run.figures, "");
  if (run.problem.empty() || !run.evidence.empty() || !run.findings.empty()) text += rule_table(run);
  for (std::size_t index = 0; index < run.findings.size(); ++index)
    text += finding_text(run.findings[index], index + 1, replay_flags);
  if (!run.notes.empty() || !run.problem.empty()) text += '\n';
  for (const std::string& note : run.notes) text += "Note: " + printable(note) + '\n';
  if (!run.problem.empty()) text += "Problem: " + printable(run.problem) + '\n';
  return text + conclusion(run);
}

}  // namespace foulplay
