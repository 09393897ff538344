#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// What one fuzz process has done so far, as it tells the campaign. It lasts no longer than the campaign.
struct Journal {
  std::int64_t executions = 0;
  std::int64_t commands = 0;
  std::int64_t reached_world = 0;
  Fields obeyed;                                   // Commands.
  std::map<std::string, std::int64_t> refused_in;  // So many matches refused a legal use of each.
  RunResult run;                                   // Its findings and evidence.
};

std::string write_journal(const Journal& journal);
// Adds a written journal to the total.
void add_journal(Journal& total, std::string_view text);

// Why finding nothing means too little, if some command was often refused and never obeyed; otherwise empty.
std::string unplayed_command(const Journal& journal);

// Begins the line in which a fuzz program says why it cannot start.
inline constexpr std::string_view usage_error_mark = "foulplay-fuzz: ";
// The line before and after the scenario that a fuzz program prints as it crashes in a warm match.
inline constexpr std::string_view crashed_match_mark = "# The match that crashed\n";

}  // namespace foulplay
