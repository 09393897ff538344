#include "harness/campaign/advice.hpp"

namespace foulplay {
namespace {

// `add` does only as much to the profile as the rules look at, to say whether they apply.
struct Addition {
  std::string_view keys;
  std::string_view page;
  void (*add)(Profile&, Command&);
};

const auto additions = std::to_array<Addition>({
    {"[state]", "profiles.md#state", [](Profile& profile, Command&) { profile.state.when.emplace(); }},
    {"`refused` in [reply]", "rooms.md#evidence", [](Profile& profile, Command&) { profile.reply.refused.emplace(); }},
    {"a slot with `own`", "profiles.md#commands",
     [](Profile&, Command& command) { command.slots.push_back({.type = Slot::Type::own}); }},
    {"a command's `cost`", "profiles.md#commands",
     [](Profile& profile, Command& command) {
       command.costs.resize(std::max(command.costs.size(), profile.state.balances.size()));
     }},
    {"[turns]", "profiles.md#messages-and-replies", [](Profile& profile, Command&) { profile.turns.emplace(); }},
    {"`rate` and `abuse` in [promises]", "profiles.md#promises",
     [](Profile& profile, Command&) {
       profile.promises.shared_limit = profile.promises.ping_limit = 0;
       profile.promises.abuse = Promises::Abuse{};
     }},
    {"`size`, `binary` and `malformed` in [promises]", "profiles.md#promises",
     [](Profile& profile, Command&) {
       profile.promises.size_bytes = 1;
       profile.promises.binary = profile.promises.malformed = {any_close};
     }},
    {"[roles] and [phases], with a command's `by` and `during`", "rooms.md#roles-and-phases",
     [](Profile& profile, Command& command) {
       if (profile.has_rooms()) return;
       profile.roles = {{"host", 1}, {"guest", Role::rest}};
       profile.phases.resize(2);
       profile.room.emplace();
       command.by = command.during = bit(0);
     }},
    {"[state.conserved]", "cheats.md#goods", [](Profile& profile, Command&) { profile.state.stocks.emplace_back(); }},
    {"a command's `effect`", "profiles.md#commands",
     [](Profile&, Command& command) { command.effects.emplace_back(); }},
    {"a command's `requires`", "cheats.md#conditions",
     [](Profile&, Command& command) { command.requirement.tests.emplace_back(); }},
    {"a command's `once` and `cooldown`", "cheats.md#limits",
     [](Profile&, Command& command) {
       command.once.emplace();
       command.cooldown.emplace();
     }},
    {"`errors` in [promises]", "profiles.md#promises",
     [](Profile& profile, Command&) { profile.promises.error_close = {any_close}; }},
    {"`owned` in [promises]", "cheats.md#the-servers-own-fields",
     [](Profile& profile, Command&) { profile.promises.owned.emplace(); }},
});

std::vector<Rule> brought_in(const Profile& profile, const Addition& addition) {
  Profile fuller = profile;
  addition.add(fuller, fuller.commands.front());
  std::vector<Rule> rules;
  for (const RuleInfo& rule : all_rules()) {
    if (!why_not_applicable(rule.id, profile, Mode::live).empty() &&
        why_not_applicable(rule.id, fuller, Mode::live).empty())
      rules.push_back(rule.id);
  }
  return rules;
}

}  // namespace

std::vector<Advice> advise(Profile profile) {
  constexpr std::size_t few = 4;
  std::vector<Advice> advice;
  while (advice.size() < few) {
    const Addition& best = *std::ranges::max_element(
        additions, {}, [&](const Addition& each) { return brought_in(profile, each).size(); });
    std::vector<Rule> rules = brought_in(profile, best);
    if (rules.empty()) break;
    advice.push_back({best.keys, best.page, std::move(rules)});
    best.add(profile, profile.commands.front());
  }
  return advice;
}

}  // namespace foulplay
