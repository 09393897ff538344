#include "harness/model/result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/crc.hpp>

#include "harness/model/hex.hpp"
#include "harness/model/printable.hpp"

namespace foulplay {

std::string Finding::signature() const { return std::string(rule) + ' ' + command + ' ' + detail; }

std::string Finding::fingerprint() const {
  boost::crc_32_type crc;
  // As a report has it, so that a finding read back from one is still the same.
  const std::string text = printable(signature());
  crc.process_bytes(text.data(), text.size());
  return fmt::format("{}-{:08x}", rule, crc.checksum());
}

void Evidence::add(const Evidence& other) {
  tests += other.tests;
  slots.insert(other.slots.begin(), other.slots.end());
  for (const auto& [edge, margin] : other.margins) {
    double& nearest = margins.try_emplace(edge, margin).first->second;
    nearest = std::min(nearest, margin);
  }
}

void RunResult::cut_short(std::string_view why) {
  partial = true;
  if (problem.empty()) problem = why;
}

ExitCode RunResult::exit_code() const {
  if (!std::ranges::all_of(findings, &Finding::in_baseline)) return ExitCode::findings;
  if (problem.empty() && !std::ranges::all_of(thresholds, &ThresholdResult::met)) return ExitCode::findings;
  const bool open = std::ranges::count(rules, Verdict::inconclusive, &RuleResult::verdict) > 0;
  return open || !problem.empty() ? ExitCode::inconclusive : ExitCode::held;
}

std::string without_secrets(std::string text, std::span<const std::string> secrets) {
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '-' || letter == '_'; };
  for (const std::string& secret : secrets) {
    // Bytes that are no text are known to us in hexadecimal, and may be shown either way.
    if (const auto bytes = secret.size() >= 16 ? from_hex(secret) : std::nullopt)
      boost::replace_all(text, *bytes, "[secret]");
    if (text.size() < secret.size()) continue;
    if (text.size() >= 2 * secret.size() && secret.size() >= 4) boost::replace_all(text, to_hex(secret), "[secret]");
    if (text.find(secret) != std::string::npos) boost::replace_all(text, secret, "[secret]");
    if (std::ranges::all_of(secret, plain)) continue;
    for (const auto& [form, syntax] : {std::pair("${s}", Template::Syntax::url), {"\"${s}", Template::Syntax::json}}) {
      const std::string written = Template(form).fill({{"s", secret}}, syntax);
      boost::replace_all(text, written.substr(syntax == Template::Syntax::json ? 1 : 0), "[secret]");
    }
  }
  return text;
}

void RunResult::redact(std::span<const std::string> secrets) {
  const auto clean = [&](std::string& text, std::size_t shown_bytes = 500) {
    text = without_secrets(std::move(text), secrets);
    if (text.size() > shown_bytes) text = text.substr(0, shown_bytes - 100) + " ... " + text.substr(text.size() - 80);
  };
  clean(problem);
  std::ranges::for_each(notes, clean);
  for (RuleResult& rule : rules) clean(rule.reason);
  for (Lead& lead : leads) {
    for (std::string* text : {&lead.what, &lead.sent, &lead.seen}) clean(*text);
  }
  for (Finding& finding : findings) {
    for (std::string* text : {&finding.detail, &finding.sent, &finding.expected, &finding.seen, &finding.site})
      clean(*text);
    for (std::string* text : {&finding.before, &finding.after, &finding.server_output}) clean(*text, 4000);
    for (TranscriptLine& line : finding.transcript) clean(line.text);
    for (TranscriptLine& line : finding.control) clean(line.text);
    if (without_secrets(finding.script, secrets) != finding.script) finding.script.clear();
  }
}

}  // namespace foulplay
