#include "harness/oracle/private_copies.hpp"

namespace foulplay {
namespace {

// From the member that holds the seats onwards: "/players/p2/hand" of "/game/players/${me}/hand".
std::string personal_tail(const std::string& pointer, std::string_view me) {
  const std::size_t name = pointer.rfind('/', pointer.find(me_hole));
  return personal(pointer.substr(name == 0 ? 0 : pointer.rfind('/', name - 1)), me);
}

std::string last_member(const std::string& pointer) {
  return pointer.substr(std::min(pointer.rfind('/'), pointer.size()));
}

}  // namespace

PrivateCopySieve::PrivateCopySieve(const StateFormat& state) {
  const auto is_personal = [](const Named& named) { return named.pointer.find(me_hole) != std::string::npos; };
  catches_all_ = !state.private_names.empty() &&
                 (std::ranges::any_of(state.balances, is_personal) || std::ranges::any_of(state.values, is_personal));
  for (const Group& group : state.groups) {
    // Without its opening quote, at which a search through JSON would stop all the time.
    for (const std::string& pointer : group.private_fields) fields_.push_back({top_field(pointer) + "\":", pointer});
  }
}

bool PrivateCopySieve::catches(std::string_view text, std::span<const std::shared_ptr<const Entity>> shown) const {
  const auto has_a_copy = [&](const Named& field) {
    auto declared = std::ranges::count_if(
        shown, [&](const auto& entity) { return find_at(entity->body, field.pointer) != nullptr; });
    for (std::size_t at = text.find(field.name); at != std::string_view::npos; at = text.find(field.name, at + 1))
      --declared;
    return declared < 0;
  };
  return catches_all_ || std::ranges::any_of(fields_, has_a_copy);
}

std::vector<PrivateCopy> private_copies(const Profile& profile, const View& owner, const json::value& message) {
  const StateFormat& state = profile.state;
  std::vector<PrivateCopy> copies;
  const auto of_the_seat = [&](const std::vector<Named>& names, const std::vector<json::value>& held,
                               const std::string& place, const json::value& node) {
    for (std::size_t index = 0; index < held.size(); ++index) {
      const Named& named = names[index];
      if (state.private_names.contains(named.name) && !state.disclosed.contains(named.name) &&
          named.pointer.find(me_hole) != std::string::npos && !is_blank(node) &&
          place.ends_with(personal_tail(named.pointer, *owner.me)) && same(node, held[index]))
        copies.push_back({named.name, place});
    }
  };
  const auto of_an_entity = [&](int index, const std::string& place, const json::value& node) {
    const Group& group = state.groups[index];
    if (state.disclosed.contains(group.name)) return;
    const std::size_t slash = place.rfind('/');
    const json::value* id = group.id ? find_at(node, *group.id) : nullptr;
    // A key is an id only in a collection of the group's name.
    if (id == nullptr &&
        (group.id || slash == std::string::npos || !place.substr(0, slash).ends_with(last_member(group.at))))
      return;
    const auto entity = owner.entities.find({index, id != nullptr ? text_of(*id) : place.substr(slash + 1)});
    const json::value* named_owner = group.owner ? find_at(node, *group.owner) : nullptr;
    if (entity == owner.entities.end() || !owner.owns(*entity->second) ||
        (named_owner != nullptr && text_of(*named_owner) != owner.me))
      return;
    for (const std::string& pointer : group.private_fields) {
      const json::value* shown = find_at(node, pointer);
      const json::value* real = find_at(entity->second->body, pointer);
      if (shown != nullptr && real != nullptr && !is_blank(*shown) && same(*shown, *real))
        copies.push_back({pointer, place + pointer});
    }
  };
  if (!owner.me) return copies;
  walk(message, "", [&](const std::string& place, const json::value& node) {
    of_the_seat(state.balances, owner.balances, place, node);
    of_the_seat(state.values, owner.values, place, node);
    for (int index = 0; node.is_structured() && index < std::ssize(state.groups); ++index)
      of_an_entity(index, place, node);
  });
  return copies;
}

}  // namespace foulplay
