#include "harness/state/entities.hpp"

namespace foulplay {
namespace {

json::value id_from_key(const Group& group, std::string_view key) {
  const bool numeric = !group.string_keys && key.find_first_not_of("-0123456789") == std::string_view::npos;
  const auto number = numeric ? read_json(key) : std::nullopt;
  return number && text_of(*number) == key ? *number : json::value(key);
}

}  // namespace

std::optional<Entity> read_entity(const Group& group, int index, std::string_view key, json::value body,
                                  std::string_view me) {
  Entity entity{.body = std::move(body)};
  if (const json::value* id = group.id ? find_at(entity.body, *group.id) : nullptr) {
    entity.id = *id;
  } else if (group.id || entity.body.is_null()) {
    return std::nullopt;
  } else {
    entity.id = id_from_key(group, key);
  }
  entity.key = {index, text_of(entity.id)};
  if (!group.owner) {
    if (!group.ownerless) entity.owner = me;
  } else if (const json::value* owner = find_at(entity.body, *group.owner); owner != nullptr && !owner->is_null()) {
    entity.owner = text_of(*owner);
  }
  return entity;
}

void share_out(std::vector<Entity> entities, std::size_t bytes, std::vector<std::shared_ptr<const Entity>>& into) {
  // About what the smallest entity takes in memory, in bytes of text.
  constexpr std::size_t least_bytes = 80;
  into.reserve(into.size() + entities.size());
  for (Entity& entity : entities) {
    entity.bytes = std::max(least_bytes, bytes / entities.size());
    into.push_back(std::make_shared<const Entity>(std::move(entity)));
  }
}

}  // namespace foulplay
