#include "harness/model/rules.hpp"

#include <algorithm>

#include "harness/model/assert.hpp"

namespace foulplay {
namespace {

std::vector<RuleInfo>& registry() {
  static std::vector<RuleInfo> rules;
  return rules;
}

auto place_of(Rule rule) { return std::ranges::lower_bound(registry(), rule, {}, &RuleInfo::id); }

}  // namespace

void register_rule(const RuleInfo& rule) {
  FOULPLAY_ASSERT(!rule_named(rule.id));
  FOULPLAY_ASSERT(rule.needs.empty() == (rule.applies == nullptr));
  registry().insert(place_of(rule.id), rule);
}

std::span<const RuleInfo> all_rules() { return registry(); }

RuleSet every_rule() {
  RuleSet rules;
  for (const RuleInfo& rule : registry()) rules.insert(rule.id);
  return rules;
}

const RuleInfo& info(Rule rule) {
  FOULPLAY_ASSERT(rule_named(rule));
  return *place_of(rule);
}

int severity_rank(Rule rule) {
  static constexpr auto order = std::to_array<std::string_view>({"critical", "high", "medium", "low"});
  return static_cast<int>(std::ranges::find(order, info(rule).severity) - order.begin());
}

std::optional<Rule> rule_named(std::string_view id) {
  const auto found = place_of(id);
  return found == registry().end() || found->id != id ? std::nullopt : std::optional(found->id);
}

std::string_view why_not_applicable(Rule rule, const Profile& profile, Mode mode) {
  const RuleInfo& known = info(rule);
  return known.applies == nullptr || known.applies(profile, mode) ? "" : known.needs;
}

}  // namespace foulplay
