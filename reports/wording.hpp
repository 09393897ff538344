#pragma once

#include "harness/model/result.hpp"

// What several reports say alike. All that these return is printable.
namespace foulplay {

// One word for a POSIX shell.
std::string shell_word(std::string_view text);

std::string_view verdict_word(const RunResult& run);
// The counts of findings and verdicts.
std::string summary_of(const RunResult& run);
// Thresholds, mended findings, notes and the problem, a line each.
std::string remarks_of(const RunResult& run);
// "seat.ownership in recycle"
std::string title_of(const Finding& finding);
// The labelled lines of a finding, from its probe to its replay command.
std::vector<std::pair<std::string_view, std::string>> facts_of(const Finding& finding, const RunResult& run);
std::string facts_as_text(const Finding& finding, const RunResult& run);
std::string speaker_of(const TranscriptLine& line);
// The findings that stand beneath no other, the most severe first.
std::vector<const Finding*> by_severity(const RunResult& run);
// The other signs of the same flaw.
std::vector<const Finding*> beneath(const Finding& cause, const RunResult& run);

inline constexpr std::string_view about_leads =
    "The profile does not forbid these, or only by a guess, so they fail nothing.";
std::string title_of(const Lead& lead);
std::string leads_as_text(const RunResult& run);
// The rules that were not applicable. Empty if there are none.
std::string skipped_line(const RunResult& run);

using Rows = std::vector<std::vector<std::string>>;

// A run's figures are a tree. A branch whose children all have the same plain members is a table, headed by its first
// row; the rest are pairs of a name and a value.
struct FigureGroup {
  std::string title;
  bool headed = false;
  Rows rows;
};
std::vector<FigureGroup> figure_groups(const json::object& figures);
// Tests by command and rule, headed by the rules' ids; a ! marks a finding. Empty if there is nothing to show.
Rows command_rule_rows(const RunResult& run);
// Left-aligns the first column, and right-aligns the rest.
std::string aligned(const Rows& rows, std::string_view indent = "");

}  // namespace foulplay
