#include "harness/wire/updates.hpp"

#include <simdjson.h>

#include <algorithm>
#include <boost/json/monotonic_resource.hpp>
#include <charconv>

namespace foulplay {
namespace {

using simdjson::SUCCESS;
using simdjson::dom::element;
using simdjson::dom::element_type;

constexpr std::size_t max_depth = 256;

json::value to_json(element node, const json::storage_ptr& memory = {}) {
  switch (node.type()) {
    case element_type::ARRAY: {
      const simdjson::dom::array items = node.get_array().value_unsafe();
      json::array array(memory);
      array.reserve(items.size());
      for (const element item : items) array.push_back(to_json(item, memory));
      return array;
    }
    case element_type::OBJECT: {
      const simdjson::dom::object members = node.get_object().value_unsafe();
      json::object object(members.size(), memory);
      for (const auto [key, member] : members) object.insert_or_assign(key, to_json(member, memory));
      return object;
    }
    case element_type::STRING:
      return json::string(node.get_string().value_unsafe(), memory);
    case element_type::INT64:
      return node.get_int64().value_unsafe();
    case element_type::BOOL:
      return node.get_bool().value_unsafe();
    case element_type::NULL_VALUE:
      return nullptr;
    default:
      return node.get_double().value_unsafe();
  }
}

std::optional<json::value> value_at(element root, std::string_view pointer) {
  element found;
  return root.at_pointer(pointer).get(found) == SUCCESS ? std::optional(to_json(found)) : std::nullopt;
}

std::optional<std::int64_t> integer_at(element root, std::string_view pointer) {
  // Bounded, so that no sum of a server's numbers overflows.
  constexpr std::int64_t bound = std::int64_t{1} << 54U;
  std::int64_t found = 0;
  return root.at_pointer(pointer).get(found) == SUCCESS ? std::optional(std::clamp(found, -bound, bound))
                                                        : std::nullopt;
}

bool matches(const Pattern& pattern, element root) {
  return std::ranges::all_of(pattern.clauses, [&](const Pattern::Clause& clause) {
    const auto found = value_at(root, clause.pointer);
    return found && std::ranges::any_of(clause.any_of, [&](const json::value& each) { return same(each, *found); });
  });
}

template <class Visit>
void for_each_item(element root, std::string_view pointer, Visit visit) {
  simdjson::dom::array items;
  if (root.at_pointer(pointer).get(items) != SUCCESS) return;
  for (const element item : items) visit(item);
}

void read_answer(const ReplyFormat& format, element node, std::optional<bool> accepted, Update& update) {
  const auto seq = integer_at(node, format.seq);
  if (!seq) return;
  const auto reason = format.reason && accepted != true ? value_at(node, *format.reason) : std::nullopt;
  update.answers.push_back({*seq, accepted, reason ? text_of(*reason) : ""});
}

void read_reply(const ReplyFormat& format, element root, Update& update) {
  if (format.tick) update.tick = integer_at(root, *format.tick);
  if (format.style == ReplyFormat::Style::each) {
    return read_answer(format, root, format.accepted ? std::optional(matches(*format.accepted, root)) : std::nullopt,
                       update);
  }
  update.through = integer_at(root, format.through);
  for_each_item(root, format.refusals, [&](element refusal) { read_answer(format, refusal, false, update); });
  if (!format.counts.front()) return;
  Counts& counts = update.counts.emplace();
  std::ranges::transform(format.counts, counts.begin(),
                         [&](const auto& pointer) { return pointer ? integer_at(root, *pointer).value_or(0) : 0; });
}

json::value id_from_key(const Group& group, std::string_view key) {
  std::int64_t number = 0;
  std::from_chars(key.data(), key.data() + key.size(), number);
  return !group.string_keys && std::to_string(number) == key ? json::value(number) : json::value(key);
}

void read_group(const Group& group, int index, element root, Update& update) {
  const auto add = [&](std::string_view key, element node) {
    // One block for the whole body, where each key would otherwise be an allocation.
    Entity entity{.body = to_json(node, json::make_shared_resource<json::monotonic_resource>())};
    if (const json::value* id = group.id ? find_at(entity.body, *group.id) : nullptr) {
      entity.id = *id;
    } else if (group.id || node.is_null()) {
      return;
    } else {
      entity.id = id_from_key(group, key);
    }
    entity.key = {index, text_of(entity.id)};
    if (const json::value* owner = find_at(entity.body, group.owner); owner != nullptr && !owner->is_null())
      entity.owner = text_of(*owner);
    update.entities.push_back(std::make_shared<const Entity>(std::move(entity)));
  };
  std::size_t position = 0;
  for_each_item(root, group.at, [&](element node) { add(std::to_string(position++), node); });
  simdjson::dom::object members;
  if (root.at_pointer(group.at).get(members) != SUCCESS) return;
  for (const auto [key, node] : members) add(key, node);
}

void read_state(const StateFormat& format, element root, Update& update) {
  update.has_state = true;
  for (int index = 0; const Group& group : format.groups) read_group(group, index++, root, update);
  if (format.gone) for_each_item(root, *format.gone, [&](element id) { update.gone.push_back(text_of(to_json(id))); });
  for (const Named& balance : format.balances) update.balances.push_back(value_at(root, balance.pointer));
  for (const Named& value : format.values) update.values.push_back(value_at(root, value.pointer));
}

}  // namespace

Update read_update(const Profile& profile, std::string_view text) {
  thread_local simdjson::dom::parser parser;
  thread_local std::string padded;
  Update update;
  if (parser.max_depth() != max_depth && parser.allocate(text.size(), max_depth) != SUCCESS) return update;
  padded.assign(text).append(simdjson::SIMDJSON_PADDING, ' ');
  element root;
  if (parser.parse(padded.data(), text.size(), false).get(root) != SUCCESS) return update;
  if (profile.reply.style != ReplyFormat::Style::silent && matches(profile.reply.when, root))
    read_reply(profile.reply, root, update);
  if (profile.state.when && matches(*profile.state.when, root)) read_state(profile.state, root, update);
  return update;
}

bool is_utf8(std::string_view bytes) { return simdjson::validate_utf8(bytes.data(), bytes.size()); }

}  // namespace foulplay
