#include "harness/model/result.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace foulplay {

std::string Finding::signature() const { return std::string(info(rule).id) + ' ' + command + ' ' + detail; }

void Evidence::add(const Evidence& other) {
  tests += other.tests;
  slots.insert(other.slots.begin(), other.slots.end());
  for (const auto& [edge, margin] : other.margins) {
    double& nearest = margins.try_emplace(edge, margin).first->second;
    nearest = std::min(nearest, margin);
  }
}

ExitCode RunResult::exit_code() const {
  if (!findings.empty()) return ExitCode::findings;
  const bool open = std::ranges::count(rules, Verdict::inconclusive, &RuleResult::verdict) > 0;
  return open || !problem.empty() ? ExitCode::inconclusive : ExitCode::held;
}

void RunResult::redact(std::span<const std::string> secrets) {
  constexpr std::size_t shown_bytes = 500;
  const auto clean = [&](std::string& text) {
    for (const std::string& secret : secrets) {
      if (text.find(secret) != std::string::npos) boost::replace_all(text, secret, "[secret]");
    }
    if (text.size() > shown_bytes) text = text.substr(0, shown_bytes - 100) + " ... " + text.substr(text.size() - 80);
  };
  clean(problem);
  std::ranges::for_each(notes, clean);
  for (RuleResult& rule : rules) clean(rule.reason);
  for (Finding& finding : findings) {
    for (std::string* text : {&finding.detail, &finding.sent, &finding.expected, &finding.seen}) clean(*text);
    for (TranscriptLine& line : finding.transcript) clean(line.text);
  }
}

}  // namespace foulplay
