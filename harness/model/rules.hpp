#pragma once

#include <set>
#include <span>

#include "harness/model/profile.hpp"

namespace foulplay {

// The rules, each of which registers itself from its own file in oracle/rules.

// A rule's id, such as "seat.ownership". It points into the registry or at a literal, so it is never left dangling.
using Rule = std::string_view;
using RuleSet = std::set<Rule>;

enum class Mode : std::uint8_t { live, in_process };

// In `borrows`: every rule but those whose probes take minutes.
inline constexpr Rule every_quick_rule = "*";

// How a rule's findings are grouped, so that one flaw is one finding.
enum class Kinship : std::uint8_t {
  cause,    // Each command makes the check for itself.
  central,  // A server makes it in one place, so all the findings have one cause.
  symptom,  // It is broken in passing by what breaks other rules.
};

struct RuleInfo {
  Rule id;
  std::string_view severity;  // critical, high, medium or low.
  int cwe = 0;
  std::string_view holds_when;
  std::string_view remedy;
  std::string_view needs;  // Shown when it does not apply, so it names the keys that would bring it in.
  bool (*applies)(const Profile&, Mode) = nullptr;  // Always, without one.
  std::vector<Rule> borrows;                        // The rules whose probes also put this one to the test.
  // Where it does not apply, the server's own conduct may still put it to the test, and then it counts.
  bool opportunistic = false;
  Kinship kinship = Kinship::cause;
  bool hinges_on_wire = false;   // A lossy wire may be unable to carry any of its fouls.
  bool rests_on_a_view = false;  // A view that is late for its checkpoint may seem to break it.
  bool may_kill = false;         // Its probes are hostile, so they are played for deaths even where it does not apply.
  bool slow = false;             // Its probes take minutes.
  // For a rule that asks only to be reached: what a whole run must name among its evidence's slots.
  Fields (*goals)(const Profile&) = nullptr;
};

// Before main() only.
void register_rule(const RuleInfo& rule);

// By id.
std::span<const RuleInfo> all_rules();
RuleSet every_rule();
const RuleInfo& info(Rule rule);
std::optional<Rule> rule_named(std::string_view id);

// 0 for the most severe.
int severity_rank(Rule rule);

// Why the profile or the mode cannot say whether the rule holds; empty when it can.
std::string_view why_not_applicable(Rule rule, const Profile& profile, Mode mode);

}  // namespace foulplay
