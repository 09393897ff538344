#pragma once

#include "harness/generate/script.hpp"
#include "harness/model/result.hpp"

// After a foul, legal play must go on. A server that refuses it then has changed something that no view shows.
namespace foulplay {

// Whether the legal twin that ends this list of cases was refused, though none of them seemed to do anything.
bool is_a_dead_end(const Probe& probe, const PlayResult& result);

// Plays each of their fouls alone before the twin, and the twin alone. A game may fairly make a foul cost the turn, so
// what this finds is leads.
std::vector<Lead> trace_dead_ends(std::span<const Probe> probes, const Profile& profile, Runner& runner);

// A bad value that the server has kept may do its worst only when a later command reads it.
inline bool took_a_bad_value(const Finding& finding) { return finding.rule.starts_with("input."); }
// The finding's scenario, and then each command once.
Scenario aftermath_of(const Finding& finding, const Profile& profile);

}  // namespace foulplay
