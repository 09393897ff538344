#include "harness/campaign/causes.hpp"

#include <algorithm>

namespace foulplay {
namespace {

const Step* foul_of(const Finding& finding) {
  const std::vector<Step>& steps = finding.scenario.steps;
  return finding.foul_step && *finding.foul_step < steps.size() ? &steps[*finding.foul_step] : nullptr;
}

std::string subject_of(const Finding& finding) {
  const Step* foul = foul_of(finding);
  return !finding.command.empty() || foul == nullptr || foul->calls.empty() ? finding.command
                                                                            : foul->calls.front().command;
}

// The same kind of input, whatever its values: from the same kind of sender, and odd in the same places.
bool are_alike(const Step& a, const Step& b) {
  const auto key = [](const auto& argument) { return argument.key(); };
  const auto same_slots = [&](const Call& one, const Call& other) {
    return one.command == other.command && std::ranges::equal(one.args, other.args, {}, key, key);
  };
  return std::tie(a.action, a.as, a.out_of_turn, a.framing) == std::tie(b.action, b.as, b.out_of_turn, b.framing) &&
         std::ranges::equal(a.calls, b.calls, same_slots) &&
         std::ranges::equal(a.edits, b.edits, {}, &Edit::at, &Edit::at);
}

// A check that is missing from every command is one flaw.
bool fails_everywhere(Rule rule, const RunResult& run) {
  return std::ranges::all_of(run.evidence, [&](const auto& entry) {
    return entry.first.rule != rule || std::ranges::any_of(run.findings, [&](const Finding& finding) {
             return finding.rule == rule && finding.command == entry.first.command;
           });
  });
}

// Goods that do not add up show only at the end, so any flaw on the way may have caused that.
bool lies_on_its_way(const Finding& cause, const Finding& imbalance) {
  return std::ranges::any_of(imbalance.scenario.steps, [&](const Step& step) {
    return cause.rule == "seat.takeover" ? step.action == Action::second_login
                                         : std::ranges::count(step.calls, cause.command, &Call::command) > 0;
  });
}

bool have_one_cause(const Finding& first, const Finding& second, const RunResult& run) {
  if (first.rule == "server.alive" || second.rule == "server.alive")
    return !first.site.empty() && first.site == second.site;
  if (second.rule == "economy.conserved" && lies_on_its_way(first, second) &&
      (first.rule == second.rule || first.command == second.command || first.command.empty()))
    return true;
  const Step* first_foul = foul_of(first);
  const Step* second_foul = foul_of(second);
  const bool both_fouls = first_foul != nullptr && second_foul != nullptr;
  const bool same_command = !subject_of(first).empty() && subject_of(first) == subject_of(second);
  if (first.rule == second.rule) {
    // One that is only another flaw's symptom says nothing of its rule's other findings.
    if (!first.cause.empty() && info(first.rule).kinship == Kinship::symptom && !first.cause.starts_with(first.rule))
      return false;
    // Of a leak, the detail begins with what leaked.
    const auto what = [](const Finding& finding) { return finding.detail.substr(0, finding.detail.find(" in ")); };
    const bool same_thing = what(first) == what(second) && (first.command.empty() || first.rule == "state.unexplained");
    return info(first.rule).kinship == Kinship::central || same_command || same_thing ||
           (!first.command.empty() && fails_everywhere(first.rule, run)) ||
           (both_fouls && !first_foul->edits.empty() && first_foul->edits == second_foul->edits);
  }
  if (!first.detail.empty() && first.detail == second.detail && first.command == second.command) return true;
  if (same_command && first.rule.starts_with("economy.") && second.rule.starts_with("economy.")) return true;
  if (info(second.rule).kinship != Kinship::symptom)
    return both_fouls && *first_foul == *second_foul && first.sent == second.sent;
  // Books that do not add up follow from any bad value that the command lets in.
  return (both_fouls && are_alike(*first_foul, *second_foul)) ||
         (same_command && second.rule == "economy.ledger" && first.rule.starts_with("input."));
}

}  // namespace

void group_by_cause(RunResult& run) {
  std::vector<Finding>& findings = run.findings;
  std::vector<Finding*> ranked(findings.size());
  std::ranges::transform(findings, ranked.begin(), [](Finding& finding) { return &finding; });
  std::ranges::sort(ranked, {}, [](const Finding* finding) {
    return std::tuple(info(finding->rule).kinship == Kinship::symptom, severity_rank(finding->rule),
                      !finding->reproducible, finding);
  });
  for (auto each = ranked.begin(); each != ranked.end(); ++each) {
    const auto kin =
        std::find_if(ranked.begin(), each, [&](const Finding* other) { return have_one_cause(*other, **each, run); });
    if (kin != each) (*each)->cause = (*kin)->cause.empty() ? (*kin)->fingerprint() : (*kin)->cause;
  }
}

}  // namespace foulplay
