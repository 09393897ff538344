#pragma once

#include "harness/model/view.hpp"

namespace foulplay {

// Nothing if the body has no id. `key` is its place in the array or object that holds it.
std::optional<Entity> read_entity(const Group& group, int index, std::string_view key, json::value body,
                                  std::string_view me);

// Whether an event gives one entity here, and not an array or object of them. One may be an array of its fields.
bool is_lone_entity(const Group& group, const json::value& given);

inline constexpr std::size_t max_entities_in_a_message = 50'000;

// Each gets its share of the message's bytes.
void share_out(std::vector<Entity> entities, std::size_t bytes, std::vector<std::shared_ptr<const Entity>>& into);

// For a group whose entities are known by their keys.
json::value id_from_key(const Group& group, std::string_view key);

}  // namespace foulplay
