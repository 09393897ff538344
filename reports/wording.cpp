#include "reports/wording.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "harness/model/printable.hpp"

namespace foulplay {
namespace {

std::string label_of(std::string_view name) {
  // A server's own names, such as its metrics and reasons, stay as they are.
  const bool ours = !name.starts_with("foulplay_") &&
                    std::ranges::none_of(name, [](unsigned char letter) { return std::isupper(letter) != 0; });
  if (!ours) return printable(name);
  std::string label = boost::replace_all_copy(std::string(name), "_", " ");
  if (label.ends_with(" mib")) boost::replace_last(label, "mib", "MiB");
  return printable(label);
}

std::string figure_text(const json::value& value) {
  if (!value.is_double()) return printable(text_of(value));
  const double number = value.get_double();
  return fmt::format("{:.{}f}", number, std::abs(number) >= 1000 || number == std::floor(number) ? 0 : 2);
}

bool is_table(const json::object& branch) {
  const auto like_the_first = [&](const auto& member) {
    const json::object* row = member.value().if_object();
    const auto key = [](const auto& cell) { return cell.key(); };
    return row != nullptr && !row->empty() &&
           std::ranges::equal(*row, branch.begin()->value().get_object(), {}, key, key) &&
           std::ranges::all_of(*row, [](const auto& cell) { return cell.value().is_primitive(); });
  };
  return std::ranges::all_of(branch, like_the_first);
}

void add_groups(const json::object& branch, const std::string& title, std::vector<FigureGroup>& groups) {
  if (branch.empty()) return;
  FigureGroup group{title, is_table(branch)};
  for (const auto& [name, value] : branch) {
    if (!group.headed && value.is_primitive()) group.rows.push_back({label_of(name), figure_text(value)});
    if (!group.headed) continue;
    if (group.rows.empty()) {
      group.rows.push_back({""});
      for (const auto& cell : value.get_object()) group.rows.back().push_back(label_of(cell.key()));
    }
    group.rows.push_back({printable(name)});
    for (const auto& cell : value.get_object()) group.rows.back().push_back(figure_text(cell.value()));
  }
  const bool whole = group.headed;
  if (!group.rows.empty()) groups.push_back(std::move(group));
  for (const auto& [name, value] : branch) {
    if (!whole && value.is_object())
      add_groups(value.get_object(), (title.empty() ? "" : title + ": ") + label_of(name), groups);
  }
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

std::string_view verdict_word(const RunResult& run) {
  return run.exit_code() == ExitCode::held       ? "PASSED"
         : run.exit_code() == ExitCode::findings ? "FAILED"
                                                 : "INCONCLUSIVE";
}

std::string summary_of(const RunResult& run) {
  const auto with = [&](Verdict verdict) { return std::ranges::count(run.rules, verdict, &RuleResult::verdict); };
  if (run.job == "check")
    return run.problem.empty() ? "the profile fits the server" : "the profile does not fit the server yet";
  const std::vector<const Finding*> causes = by_severity(run);
  const auto known = std::ranges::count(causes, true, &Finding::in_baseline);
  const auto missed = std::ranges::count(run.thresholds, false, &ThresholdResult::met);
  return fmt::format(
      "{}{} finding{}{}{}{}; rules: {} held, {} violated, {} inconclusive, {} not applicable ({:.1f} s)",
      run.partial ? "a partial run: " : "", causes.size(), causes.size() == 1 ? "" : "s",
      known == 0 ? "" : fmt::format(", {} in the baseline", known),
      run.leads.empty() ? "" : fmt::format(", {} lead{}", run.leads.size(), run.leads.size() == 1 ? "" : "s"),
      run.thresholds.empty() ? "" : fmt::format("; {} of {} thresholds missed", missed, run.thresholds.size()),
      with(Verdict::held), with(Verdict::violated), with(Verdict::inconclusive), with(Verdict::not_applicable),
      run.seconds);
}

std::string remarks_of(const RunResult& run) {
  std::string remarks;
  for (const ThresholdResult& threshold : run.thresholds)
    remarks += printable(fmt::format("Threshold {}: {} ({})", threshold.text, threshold.met ? "met" : "missed",
                                     threshold.seen)) +
               '\n';
  for (const std::string& finding : run.mended) remarks += "Mended: " + printable(finding) + '\n';
  for (const std::string& note : run.notes) remarks += "Note: " + printable(note) + '\n';
  return run.problem.empty() ? remarks : remarks + "Problem: " + printable(run.problem) + '\n';
}

std::string title_of(const Finding& finding) {
  return std::string(finding.rule) + (finding.command.empty() ? "" : " in " + printable(finding.command));
}

std::vector<std::pair<std::string_view, std::string>> facts_of(const Finding& finding, const RunResult& run) {
  const bool is_input = finding.file.ends_with(".input");
  std::vector<std::pair<std::string_view, std::string>> facts{
      {"probe", finding.scenario.title},
      {"sent", finding.sent},
      {"expected", finding.expected},
      {"seen", finding.seen},
      {"died at", finding.site},
      {"caution", finding.reproducible
                      ? ""
                      : "not reproducible: its scenario was not seen to do this by itself, so the input is a guess"},
      {"remedy", std::string(info(finding.rule).remedy)},
      {is_input ? "input" : "replay", is_input || finding.file.empty()
                                          ? finding.file
                                          : "foulplay replay " + shell_word(finding.file) + run.replay_flags},
      {"script", finding.script_file.empty() ? "" : "node " + shell_word(finding.script_file) + " URL"}};
  for (const Finding* sign : beneath(finding, run)) {
    facts.emplace_back("also", fmt::format("{}{}: {}", title_of(*sign),
                                           sign->detail.empty() ? "" : " (" + sign->detail + ')', sign->seen));
  }
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  for (auto& [label, text] : facts) text = printable(text);
  return facts;
}

std::string facts_as_text(const Finding& finding, const RunResult& run) {
  std::string text;
  for (const auto& [label, value] : facts_of(finding, run)) text += fmt::format("  {:<10}{}\n", label, value);
  return text;
}

std::string speaker_of(const TranscriptLine& line) {
  return line.seat < max_players       ? fmt::format("seat {}", line.seat + 1)
         : line.seat == spectator_seat ? "spectator"
                                       : "guest";
}

std::vector<const Finding*> by_severity(const RunResult& run) {
  std::vector<const Finding*> sorted;
  for (const Finding& finding : run.findings) {
    if (finding.cause.empty()) sorted.push_back(&finding);
  }
  std::ranges::sort(sorted, {}, [](const Finding* finding) {
    return std::tuple(finding->in_baseline, severity_rank(finding->rule), finding);
  });
  return sorted;
}

std::vector<const Finding*> beneath(const Finding& cause, const RunResult& run) {
  const std::string fingerprint = cause.fingerprint();
  std::vector<const Finding*> signs;
  for (const Finding& finding : run.findings) {
    if (finding.cause == fingerprint && cause.cause.empty()) signs.push_back(&finding);
  }
  return signs;
}

std::string title_of(const Lead& lead) { return printable(lead.command + ' ' + lead.what); }

std::string leads_as_text(const RunResult& run) {
  std::string text;
  for (const Lead& lead : run.leads) {
    text += title_of(lead) + '\n';
    for (const auto& [label, value] : {std::pair("sent", lead.sent), {"seen", lead.seen}})
      text += value.empty() ? "" : fmt::format("  {:<10}{}\n", label, printable(value));
  }
  return text;
}

std::string skipped_line(const RunResult& run) {
  const auto rests_on_guesses = [](const RuleResult& rule) { return rule.reason.starts_with(guessed_reason); };
  const auto guessed = std::ranges::count_if(run.rules, rests_on_guesses);
  std::vector<Rule> skipped;
  for (const RuleResult& rule : run.rules) {
    if (rule.verdict == Verdict::not_applicable && !rests_on_guesses(rule)) skipped.push_back(rule.rule);
  }
  constexpr std::size_t most_named = 4;
  const std::string others = guessed == 0 ? "" : fmt::format("{} rules that rest on guesses", guessed);
  if (skipped.empty()) return others.empty() ? "" : "Skipped: " + others + '.';
  return fmt::format("Skipped: {}{}, for which `foulplay check` names the keys{}{}.",
                     fmt::join(std::span(skipped).first(std::min(most_named, skipped.size())), ", "),
                     skipped.size() > most_named ? fmt::format(" and {} more", skipped.size() - most_named) : "",
                     others.empty() ? "" : "; and ", others);
}

std::vector<FigureGroup> figure_groups(const json::object& figures) {
  std::vector<FigureGroup> groups;
  add_groups(figures, "", groups);
  return groups;
}

Rows command_rule_rows(const RunResult& run) {
  Rows rows{{""}};
  for (const std::string& command : run.commands) rows.push_back({printable(command)});
  for (const RuleResult& each : run.rules) {
    const auto in_column = [&](const auto& entry) {
      return entry.first.rule == each.rule && !entry.first.command.empty();
    };
    if (std::ranges::none_of(run.evidence, in_column)) continue;
    rows.front().emplace_back(each.rule);
    for (std::size_t row = 1; const std::string& command : run.commands) {
      const auto cell = run.evidence.find({each.rule, command});
      const std::int64_t tests = cell == run.evidence.end() ? 0 : cell->second.tests;
      const bool violated = std::ranges::any_of(run.findings, [&](const Finding& finding) {
        return finding.rule == each.rule && finding.command == command;
      });
      rows[row++].push_back(violated       ? "!"
                            : tests == 0   ? "."
                            : tests > 9999 ? fmt::format("{}k", tests / 1000)
                                           : std::to_string(tests));
    }
  }
  return rows.front().size() > 1 ? rows : Rows();
}

std::string aligned(const Rows& rows, std::string_view indent) {
  // One long value must not push all the others to the right.
  constexpr std::size_t widest = 32;
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size() > widest ? 0 : row[column].size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("{}{:<{}}", indent, row.front(), std::max<std::size_t>(widths.front(), 1));
    for (std::size_t column = 1; column < row.size(); ++column)
      text += fmt::format("  {:>{}}", row[column], std::max<std::size_t>(widths[column], 1));
    text += '\n';
  }
  return text;
}

}  // namespace foulplay
