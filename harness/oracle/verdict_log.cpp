#include "harness/oracle/verdict_log.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace foulplay {
namespace {

constexpr std::size_t max_findings = 16;
constexpr std::size_t max_motions = 256;

}  // namespace

Evidence& VerdictLog::tested(const RuleInfo& rule, int command, bool needs_twin) {
  Evidence& evidence = evidence_[{&rule, command, needs_twin && command != none}];
  ++evidence.tests;
  return evidence;
}

void VerdictLog::violated(const RuleInfo& rule, Violation violation) {
  Finding finding{.rule = rule.id,
                  .command = violation.command == none ? "" : profile_.commands[violation.command].name,
                  .detail = std::move(violation.detail),
                  .expected = std::move(violation.expected),
                  .seen = std::move(violation.seen),
                  .step = step_,
                  .turn = turn_,
                  .harm = std::move(violation.harm)};
  finding.tentative = !finding.harm.empty() && std::ranges::all_of(finding.harm, [this](const std::string& field) {
    return profile_.is_drifting_balance(field);
  });
  // One that may come to nothing must not stand in the way of another.
  const auto twin = [&](const Finding& other) { return !other.tentative && other.signature() == finding.signature(); };
  if (std::ranges::count(result_.findings, rule.id, &Finding::rule) >= std::ptrdiff_t{max_findings} ||
      std::ranges::any_of(result_.findings, twin))
    return;
  if (violation.message != nullptr) finding.sent = describe(*violation.message);
  if (violation.message != nullptr && violation.message->carries_call) finding.foul_step = violation.message->step;
  finding.transcript.assign(transcript_.begin(), transcript_.end());
  result_.findings.push_back(std::move(finding));
}

void VerdictLog::moved(std::string_view field, double distance) {
  if (result_.motion.size() == max_motions) return;
  double& furthest = result_.motion[std::string(field)][step_];
  furthest = std::max(furthest, distance);
}

void VerdictLog::lead(Lead lead) {
  if (result_.leads.size() == max_findings ||
      std::ranges::any_of(result_.leads, [&](const Lead& other) { return other.is_like(lead); }))
    return;
  result_.leads.push_back(std::move(lead));
}

void VerdictLog::transcribe(int seat, bool sent, std::string_view text) {
  if (transcript_lines_ == 0) return;
  // Whole, because a secret cut in two could not be redacted; so a giant message is left out.
  constexpr std::size_t longest_line = std::size_t{32} * 1024;
  transcript_.push_back(
      {seat, sent, text.size() > longest_line ? fmt::format("({} bytes)", text.size()) : std::string(text), step_});
  if (transcript_.size() > transcript_lines_) transcript_.pop_front();
}

PlayResult VerdictLog::finish(Course course) {
  static_cast<Course&>(result_) = std::move(course);
  for (const auto& [key, evidence] : evidence_) {
    const auto& [rule, command, needs_twin] = key;
    const std::string name = command == none ? "" : profile_.commands[command].name;
    // In a room, the twin of a foul is often for another phase, or can be played only once, so it has a match of its
    // own.
    const bool proven =
        needs_twin && profile_.shares_views() && profile_.commands[command].twin == Command::Twin::worked;
    if (!needs_twin || proven || result_.succeeded.contains(name)) result_.evidence[{rule->id, name}].add(evidence);
  }
  result_.played = true;
  if (transcript_lines_ == whole_transcript_lines) result_.transcript.assign(transcript_.begin(), transcript_.end());
  return std::move(result_);
}

}  // namespace foulplay
