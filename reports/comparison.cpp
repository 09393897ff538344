#include <fmt/core.h>

#include "harness/model/printable.hpp"
#include "reports/report.hpp"
#include "reports/wording.hpp"

namespace foulplay {
namespace {

bool has(const RunResult& run, const Finding& finding) {
  return std::ranges::count(run.findings, finding.fingerprint(), &Finding::fingerprint) > 0;
}

std::string_view verdict_on(const RunResult& run, Rule rule) {
  const auto found = std::ranges::find(run.rules, rule, &RuleResult::rule);
  return found == run.rules.end() ? "not run" : verdict_names.at(index_of(found->verdict));
}

// Not merely missing: its rule must have been put to the test, and its command too if the run reports on commands.
bool is_mended(const Finding& finding, const RunResult& run) {
  const std::string_view verdict = verdict_on(run, finding.rule);
  const bool crowded_out = std::ranges::count(run.findings, finding.rule, &Finding::rule) >= max_findings_per_rule;
  return !has(run, finding) && (verdict == "held" || (verdict == "violated" && !crowded_out &&
                                                      run.evidence.contains({finding.rule, finding.command})));
}

std::string name_of(const Finding& finding) {
  return title_of(finding) + (finding.detail.empty() ? "" : " (" + printable(finding.detail) + ')');
}

Rows figure_changes(const RunResult& first, const RunResult& second) {
  Rows rows;
  for (const char* pointer : {"/players", "/commands_a_second", "/executions_a_second", "/errors", "/latency_ms/p50",
                              "/latency_ms/p90", "/latency_ms/p99", "/latency_ms/max", "/attacked_latency_ms/p99"}) {
    const auto number_in = [&](const RunResult& run) {
      const json::value figures = run.figures;
      const json::value* value = find_at(figures, pointer);
      return value == nullptr ? std::nullopt : number_of(*value);
    };
    const auto was = number_in(first);
    const auto is = number_in(second);
    if (was && is)
      rows.push_back({pointer + 1, fmt::format("{:.2f}", *was), fmt::format("{:.2f}", *is),
                      *was == 0 ? "" : fmt::format("{:+.0f}%", (*is / *was - 1) * 100)});
  }
  if (!rows.empty()) rows.insert(rows.begin(), {"FIGURE", "A", "B", "CHANGE"});
  return rows;
}

}  // namespace

void apply_baseline(const RunResult& baseline, RunResult& run) {
  for (Finding& finding : run.findings) finding.in_baseline = has(baseline, finding);
  // What is new must not lie hidden beneath what is known.
  for (const Finding& cause : run.findings) {
    for (Finding& finding : run.findings) {
      if (cause.in_baseline && !finding.in_baseline && finding.cause == cause.fingerprint()) finding.cause.clear();
    }
  }
  for (const Finding& finding : baseline.findings) {
    if (is_mended(finding, run)) run.mended.push_back(name_of(finding));
  }
}

std::string comparison(const RunResult& first, const RunResult& second, bool& worse) {
  Rows verdicts;
  for (const RuleInfo& rule : all_rules()) {
    const std::string_view was = verdict_on(first, rule.id);
    const std::string_view is = verdict_on(second, rule.id);
    if (was != is) verdicts.push_back({std::string(rule.id), std::string(was), std::string(is)});
  }
  if (!verdicts.empty()) verdicts.insert(verdicts.begin(), {"RULE", "A", "B"});
  std::string changes;
  for (const Finding& finding : second.findings)
    changes += has(first, finding) ? "" : "New: " + name_of(finding) + '\n';
  for (const ThresholdResult& threshold : second.thresholds) {
    const auto before = std::ranges::find(first.thresholds, threshold.text, &ThresholdResult::text);
    if (!threshold.met && before != first.thresholds.end() && before->met)
      changes += printable("Newly missed: " + threshold.text + " (" + threshold.seen + ')') + '\n';
  }
  worse = !changes.empty();
  for (const Finding& finding : first.findings)
    changes +=
        has(second, finding) ? "" : (is_mended(finding, second) ? "Mended: " : "Not seen: ") + name_of(finding) + '\n';

  std::string text = fmt::format("A: {}: {}\nB: {}: {}\n", verdict_word(first), summary_of(first), verdict_word(second),
                                 summary_of(second));
  for (const std::string& part : {verdicts.empty() ? "No verdict changed.\n" : aligned(verdicts), changes,
                                  aligned(figure_changes(first, second))})
    text += part.empty() ? "" : '\n' + part;
  return text;
}

}  // namespace foulplay
