#include "harness/oracle/disclosure.hpp"

namespace foulplay {

bool is_disclosed(const Profile& profile, std::string_view name, const View* owner, const View& onlooker,
                  const json::value& holder) {
  const auto found = profile.state.disclosed.find(name);
  if (found == profile.state.disclosed.end()) return false;
  const Disclosure& terms = found->second;
  const bool kin = (terms.among & onlooker.roles) != 0 && (owner == nullptr || (terms.among & owner->roles) != 0);
  const Phases phases = bit(onlooker.phase) | (owner == nullptr ? 0 : bit(owner->phase));
  return (terms.to & onlooker.roles) != 0 || kin || (terms.during & phases) != 0 ||
         (terms.when && terms.when->matches(holder));
}

std::vector<std::pair<std::string, std::string>> private_values_in(const Profile& profile, const View& owner,
                                                                   const View& onlooker, const json::value& message) {
  std::vector<std::pair<std::string, std::string>> found;
  if (!owner.me || owner.me->empty()) return found;
  const auto names = [](const json::object& members, const std::optional<std::string>& me) {
    return std::ranges::any_of(
        members, [&](const auto& member) { return member.value().is_string() && member.value().get_string() == me; });
  };
  walk(message, "", [&](const std::string& place, const json::value& node) {
    const json::object* members = node.if_object();
    // An object that names both may be the onlooker's own, and be about the other seat.
    if (members == nullptr || names(*members, onlooker.me) ||
        (!names(*members, owner.me) && !place.ends_with(child_pointer("", *owner.me))))
      return;
    const auto look_for = [&](const Named& named, const json::value& theirs, const json::value& own) {
      const std::string key = named.pointer.substr(std::min(named.pointer.rfind('/'), named.pointer.size()));
      const json::value* shown = key.empty() ? nullptr : find_at(node, key);
      // The onlooker may have been dealt the same, in a message that happens to name the owner.
      if (shown != nullptr && !is_blank(*shown) && same(*shown, theirs) && !same(*shown, own) &&
          profile.state.private_names.contains(named.name) &&
          !is_disclosed(profile, named.name, &owner, onlooker, node))
        found.emplace_back(named.name, place + key);
    };
    for (std::size_t index = 0; index < owner.values.size(); ++index)
      look_for(profile.state.values[index], owner.values[index], onlooker.values[index]);
    // An offer or a gift has an amount under the same name, so a balance counts only beside a private value.
    const auto is_private_value = [&](const Named& named) {
      return profile.state.private_names.contains(named.name) && named.pointer.find('/') != std::string::npos &&
             find_at(node, named.pointer.substr(named.pointer.rfind('/'))) != nullptr;
    };
    for (std::size_t index = 0; index < std::min(owner.balances.size(), onlooker.balances.size()); ++index) {
      if (std::ranges::any_of(profile.state.values, is_private_value))
        look_for(profile.state.balances[index], owner.balances[index], onlooker.balances[index]);
    }
  });
  return found;
}

std::string place_showing(const json::value& message, const json::value& secret) {
  std::string found;
  const std::function<void(const json::value&, const std::string&)> search = [&](const json::value& node,
                                                                                 const std::string& place) {
    if (same(node, secret)) found = place;
    if (!node.is_object()) return;
    for (const auto& [key, member] : node.get_object()) search(member, child_pointer(place, key));
  };
  // An event's arguments are no list of candidates.
  if (const auto* arguments = message.if_array()) {
    for (std::size_t index = 0; index < arguments->size(); ++index)
      search((*arguments)[index], '/' + std::to_string(index));
  } else {
    search(message, "");
  }
  return found;
}

}  // namespace foulplay
