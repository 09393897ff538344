#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// Adds a play's evidence to the run, and those of its findings that the run does not have yet.
void gather(RunResult& run, const PlayResult& play, const Scenario& scenario);

// Says which key of the profile would declare what was seen to move by itself. If the profile promises that nothing
// does, that promise is in doubt.
void note_drifts(const Profile& profile, Fields drifts, RunResult& run, std::map<Rule, std::string>& doubts);

inline constexpr std::string_view untested_reason = "nothing in this run put it to the test";

// The rules that the run has evidence or findings for.
RuleSet rules_touched(const RunResult& run);

// Gives each rule its verdict from the run's findings and evidence. A rule in `doubts` is inconclusive for that reason
// unless it was violated. One that was never tested gets `if_untested`.
void pass_verdicts(RunResult& run, const Profile& profile, const RuleSet& rules, Mode mode,
                   const std::map<Rule, std::string>& doubts, Verdict if_untested);

}  // namespace foulplay
