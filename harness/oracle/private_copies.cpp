#include "harness/oracle/private_copies.hpp"

#include <boost/container/small_vector.hpp>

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
    for (const std::string& pointer : group.private_fields) fields_.push_back({top_field(pointer) + "\":", pointer});
  }
}

bool PrivateCopySieve::catches(std::string_view text, std::span<const std::shared_ptr<const Entity>> shown) const {
  if (catches_all_ || fields_.empty()) return catches_all_;
  boost::container::small_vector<std::ptrdiff_t, 8> declared;
  for (const Named& field : fields_)
    declared.push_back(std::ranges::count_if(
        shown, [&](const auto& entity) { return find_at(entity->body, field.pointer) != nullptr; }));
  // One pass for all the fields, from each key's end to the next.
  for (std::size_t at = text.find(':', 2); at != std::string_view::npos; at = text.find(':', at + 1)) {
    const std::string_view head = text.substr(0, at + 1);
    for (std::size_t index = 0; index < fields_.size(); ++index) {
      const std::string& key = fields_[index].name;
      if (key.size() > 2 && text[at - 2] == key[key.size() - 3] && head.ends_with(key) && --declared[index] < 0)
        return true;
    }
  }
  return false;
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
