#include "harness/campaign/verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace foulplay {
namespace {

std::string unreached(const RuleInfo& rule, const RunResult& run, const Profile& profile) {
  Fields names = rule.goals == nullptr ? Fields() : rule.goals(profile);
  if (const auto reached = run.evidence.find({rule.id, ""}); reached != run.evidence.end())
    std::erase_if(names, [&](const std::string& name) { return reached->second.slots.contains(name); });
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

void gather(RunResult& run, const PlayResult& play, const Scenario& scenario) {
  for (const auto& [cell, evidence] : play.evidence) run.evidence[cell].add(evidence);
  for (const Lead& lead : play.leads) {
    constexpr std::size_t most_leads = 50;
    if (run.leads.size() < most_leads &&
        std::ranges::none_of(run.leads, [&](const Lead& known) { return known.is_like(lead); }))
      run.leads.emplace_back(lead).probe = scenario.title;
  }
  for (const Finding& finding : play.findings) {
    if (finding.tentative) continue;
    if (std::ranges::count(run.findings, finding.rule, &Finding::rule) >= max_findings_per_rule) continue;
    if (std::ranges::count(run.findings, finding.signature(), &Finding::signature) > 0) continue;
    run.findings.push_back(finding);
    run.findings.back().scenario = scenario;
  }
}

void note_drifts(const Profile& profile, Fields drifts, RunResult& run, std::map<Rule, std::string>& doubts) {
  for (const Command& command : profile.commands) {
    if (drifts.erase(command.sign()) > 0)
      run.notes.push_back(
          fmt::format("{}:{}: what {} takes for a yes comes in an idle match too, so it was not believed; narrow its "
                      "`accepted` or `announced`",
                      profile.file, command.line, command.name));
  }
  if (drifts.empty()) return;
  const std::string names = fmt::format("{}", fmt::join(drifts, ", "));
  drifts.insert(profile.state.drifts.begin(), profile.state.drifts.end());
  const std::string& note = run.notes.emplace_back(fmt::format(
      R"({} changed in an idle match; say so with `drifts = ["{}"]` in [state])", names, fmt::join(drifts, R"(", ")")));
  if (profile.state.exact) doubts["state.unexplained"] = note;
}

RuleSet rules_touched(const RunResult& run) {
  RuleSet touched;
  for (const auto& [cell, evidence] : run.evidence) touched.insert(cell.rule);
  for (const Finding& finding : run.findings) touched.insert(finding.rule);
  return touched;
}

void pass_verdicts(RunResult& run, const Profile& profile, const RuleSet& rules, Mode mode,
                   const std::map<Rule, std::string>& doubts, Verdict if_untested) {
  for (const Command& command : profile.commands) run.commands.push_back(command.name);
  for (const RuleInfo& each : all_rules()) {
    if (!rules.contains(each.id)) continue;
    RuleResult& result = run.rules.emplace_back(RuleResult{each.id, Verdict::held});
    for (const auto& [cell, evidence] : run.evidence) result.tests += cell.rule == each.id ? evidence.tests : 0;
    const auto conclude = [&](Verdict verdict, std::string_view reason) {
      result.verdict = verdict;
      result.reason = reason;
    };
    const bool had_its_chance =
        each.opportunistic && (result.tests > 0 || std::ranges::count(run.findings, each.id, &Finding::rule) > 0);
    if (const std::string_view why = why_not_applicable(each.id, profile, mode); !why.empty() && !had_its_chance) {
      conclude(Verdict::not_applicable, why);
    } else if (std::ranges::count(run.findings, each.id, &Finding::rule) > 0) {
      conclude(Verdict::violated, "");
    } else if (const auto doubt = doubts.find(each.id); doubt != doubts.end()) {
      conclude(Verdict::inconclusive, doubt->second);
    } else if (const std::string names = unreached(each, run, profile); !names.empty()) {
      conclude(Verdict::inconclusive, "the run never reached " + names);
    } else if (result.tests == 0 && each.hinges_on_wire && profile.dialect.lossy() && run.problem.empty()) {
      const Hooks& hooks = profile.dialect.hooks;
      conclude(Verdict::not_applicable, hooks.encode && !hooks.readback ? "it needs the adapter's `readback` hook"
                                                                        : "this wire carried none of its cases");
    } else if (result.tests == 0) {
      conclude(if_untested, untested_reason);
    }
  }
  std::ranges::sort(run.findings, {}, [](const Finding& finding) { return finding.signature(); });
}

}  // namespace foulplay
