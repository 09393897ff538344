#include "harness/state/entities.hpp"

#include <charconv>

namespace foulplay {

json::value id_from_key(const Group& group, std::string_view key) {
  const auto read_as = [&](auto number) {
    std::from_chars(key.data(), key.data() + key.size(), number);
    return std::to_string(number) == key ? std::optional(json::value(number)) : std::nullopt;
  };
  if (group.string_keys) return json::value(key);
  if (auto number = read_as(std::int64_t{0})) return *number;
  return read_as(std::uint64_t{0}).value_or(json::value(key));
}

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

bool is_lone_entity(const Group& group, const json::value& given) {
  const json::value* id = group.id ? find_at(given, *group.id) : nullptr;
  return id != nullptr && (!given.is_array() || (id != &given && given.get_array().front().is_primitive() &&
                                                 !given.get_array().front().is_null()));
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
