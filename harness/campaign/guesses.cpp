#include "harness/campaign/guesses.hpp"

#include <fmt/format.h>

namespace foulplay {
namespace {

using Families = std::vector<std::string_view>;

bool is_among(Rule rule, const Families& families) {
  return std::ranges::any_of(families, [&](std::string_view family) { return rule.starts_with(family); });
}

bool bears_on_rule(std::string_view key, Rule rule) {
  static const std::map<std::string_view, Families> narrow{{"by", {"seat.role", "room.member"}},
                                                           {"during", {"seat.phase", "room.member"}},
                                                           {"cost", {"economy."}},
                                                           {"gain", {"economy."}},
                                                           {"once", {"command.once"}},
                                                           {"cooldown", {"command.cooldown"}},
                                                           {"within", {"command.reach"}},
                                                           {"rate", {"rate.limit"}},
                                                           {"heard_by", {"view.audience"}},
                                                           {"join", {"seat.auth", "seat.takeover", "view.hidden"}},
                                                           {"state.private", {"view.hidden"}},
                                                           {"roles", {"seat.role"}},
                                                           {"phases", {"seat.phase", "room.admission"}},
                                                           {"room", {"room."}},
                                                           {"lobby", {"room.", "seat.role", "seat.phase"}},
                                                           {"play", {"seat.phase"}},
                                                           {"movement", {"move.speed", "command.reach"}},
                                                           {"workflows", {"workflow."}},
                                                           {"promises.errors", {"server.error"}},
                                                           {"promises.takeover", {"seat.takeover"}}};
  if (const auto found = narrow.find(key); found != narrow.end()) return is_among(rule, found->second);
  // The first of these hold of any server, and the others rest on a promise alone.
  return !is_among(rule, {"server.alive", "server.stall", "ws."}) &&
         (key.starts_with("promises") ||
          !is_among(rule, {"server.error", "close.framing", "close.malformed", "close.binary", "close.size"}));
}

}  // namespace

std::vector<std::string> guesses_behind(const Profile& profile, Rule rule, const std::string& command) {
  std::vector<std::string> keys;
  for (const Guess& guess : profile.guesses) {
    const std::string key = guess.command.empty() ? guess.key
                            : command.empty()     ? "those of commands"
                                                  : "its " + guess.key;
    if ((guess.command.empty() || command.empty() || guess.command == command) && bears_on_rule(guess.key, rule) &&
        std::ranges::count(keys, key) == 0)
      keys.push_back(key);
  }
  return keys;
}

void set_guesses_aside(const Profile& profile, RunResult& run) {
  // They come first, as they are likelier to be faults.
  std::ptrdiff_t added = 0;
  std::erase_if(run.findings, [&](const Finding& finding) {
    const std::vector<std::string> keys = guesses_behind(profile, finding.rule, finding.command);
    if (keys.empty()) return false;
    const Lead lead{
        .command = finding.command.empty() ? "the server" : finding.command,
        .what = fmt::format("breaks {}{}, if these guesses are right: {}", finding.rule,
                            finding.detail.empty() ? "" : " (" + finding.detail + ')', fmt::join(keys, ", ")),
        .sent = finding.sent,
        .probe = finding.scenario.title,
        .seen = fmt::format("{} (expected: {})", finding.seen, finding.expected)};
    if (std::ranges::none_of(run.leads, [&](const Lead& other) { return other.is_like(lead); }))
      run.leads.insert(run.leads.begin() + added++, lead);
    return true;
  });
  for (RuleResult& result : run.rules) {
    const bool is_open = result.verdict == Verdict::inconclusive && run.problem.empty();
    if ((result.verdict != Verdict::violated && !is_open) ||
        std::ranges::count(run.findings, result.rule, &Finding::rule) > 0 ||
        guesses_behind(profile, result.rule, "").empty())
      continue;
    result.reason = std::string(guessed_reason) +
                    (is_open ? ", and was left undecided: " + result.reason : ", so what broke it is among the leads");
    result.verdict = Verdict::not_applicable;
  }
}

}  // namespace foulplay
