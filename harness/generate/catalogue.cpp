#include "harness/generate/script.hpp"

// Which probes a profile and a set of rules get.
namespace foulplay {
namespace {

std::multimap<int, ProbeKind>& probe_kinds() {
  static std::multimap<int, ProbeKind> by_rank;
  return by_rank;
}

// Whether a rule that is judged in any round needs this other rule's probes to meet its own cases.
bool borrows(const RuleInfo& rule, Rule lender) {
  return std::ranges::any_of(rule.borrows,
                             [&](Rule each) { return each == every_quick_rule ? !info(lender).slow : each == lender; });
}

}  // namespace

RegisteredProbes::RegisteredProbes(ProbeKind kind) noexcept { probe_kinds().emplace(kind.rank, kind); }

std::vector<Probe> derive_probes(const Profile& profile, const RuleSet& rules, Mode mode) {
  Script script(profile);
  for (const auto& [rank, kind] : probe_kinds()) {
    if (kind.live && mode != Mode::live) continue;
    const std::size_t first = script.probes.size();
    script.deadly = kind.deadly;
    kind.derive(script);
    for (Probe& probe : std::span(script.probes).subspan(first)) probe.live = kind.live;
  }
  std::erase_if(script.probes, [&](const Probe& probe) {
    const auto wants = [&](const RuleInfo& each) {
      return rules.contains(each.id) && (each.id == probe.rule || borrows(each, probe.rule));
    };
    const auto comes_back = [&](const Step& step) {
      return step.action == Action::reconnect || step.action == Action::second_login ||
             (step.action == Action::take_over && !profile.has_rooms());
    };
    if (!profile.reconnects && std::ranges::any_of(probe.scenario.steps, comes_back)) return true;
    return std::ranges::none_of(all_rules(), wants) ||
           (!info(probe.rule).may_kill && !(probe.live && info(probe.rule).opportunistic) &&
            !why_not_applicable(probe.rule, profile, mode).empty());
  });
  for (Probe& probe : script.probes)
    probe.optional |= !rules.contains(probe.rule) || !why_not_applicable(probe.rule, profile, mode).empty() ||
                      (profile.dialect.lossy() && info(probe.rule).hinges_on_wire);
  return std::move(script.probes);
}

std::vector<Steps> derive_cheats(const Profile& profile) {
  Script script(profile);
  for (const auto& [rank, kind] : probe_kinds()) {
    if (kind.cheats) kind.derive(script);
  }
  std::vector<Steps> cheats;
  for (Probe& probe : script.probes) {
    if (std::ranges::none_of(probe.scenario.steps, takes_its_time)) cheats.push_back(std::move(probe.scenario.steps));
  }
  return cheats;
}

std::vector<Probe> derive_twins(const Profile& profile) {
  Script script(profile);
  int quiet_ms = profile.state.exact ? 200 : 1500;
  // The turn must not run out just as the command is sent.
  if (profile.turns && profile.turns->limit_ms > 0) quiet_ms = std::min(quiet_ms, profile.turns->limit_ms / 4);
  for (const Command& command : profile.commands) {
    script.add("server.alive", command.name, "the legal twin",
               Steps{wait(quiet_ms), check()} + set_up(command) +
                   Steps{send({command.name}), check(), wait(quiet_ms + command.takes_ms), check()});
  }
  return std::move(script.probes);
}

}  // namespace foulplay
