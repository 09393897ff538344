#include "harness/model/folding.hpp"

#include <charconv>
#include <span>

namespace foulplay {
namespace {

using Verb = Fold::Verb;

// A server must not grow a list without end, nor by naming a far index.
constexpr std::size_t longest_list = 1024;

json::value initial_value(const StateFormat& format, const Named& named) {
  const json::value* given = format.initial.if_contains(named.name);
  return given == nullptr ? json::value() : *given;
}

// Makes what is missing on the way.
json::value* reach(json::value& root, std::span<const std::string> path) {
  json::value* node = &root;
  for (const std::string& key : path) {
    if (node->is_null()) node->emplace_object();
    if (json::object* members = node->if_object()) {
      node = &(*members)[key];
      continue;
    }
    std::size_t index = longest_list;
    std::from_chars(key.data(), key.data() + key.size(), index);
    if (!node->is_array() || index >= longest_list) return nullptr;
    json::array& items = node->get_array();
    if (index >= items.size()) items.resize(index + 1);
    node = &items[index];
  }
  return node;
}

void fold_value(Verb verb, const json::value& given, json::value& held) {
  if (verb == Verb::append) {
    json::array& items = held.is_array() ? held.get_array() : held.emplace_array();
    if (items.size() >= longest_list) items.erase(items.begin());
    items.push_back(given);
  } else if (verb == Verb::remove) {
    if (json::object* members = held.if_object()) members->stable_erase(text_of(given));
    if (json::array* items = held.if_array())
      items->erase(
          std::remove_if(items->begin(), items->end(), [&](const json::value& item) { return same(item, given); }),
          items->end());
  } else if (verb == Verb::merge && held.is_object() && given.is_object()) {
    for (const auto& [key, member] : given.get_object()) held.get_object()[key] = member;
  } else {
    held = given;
  }
}

void fold_entity(const Group& group, Verb verb, std::span<const std::string> path, const json::value& given,
                 std::shared_ptr<const Entity>& held) {
  // In ordinary memory, as the block that a parsed body lives in only ever grows.
  Entity entity{held->key, held->id, held->owner, json::value(held->body, json::storage_ptr()), held->bytes};
  if (json::value* place = reach(entity.body, path)) fold_value(verb, given, *place);
  if (const json::value* owner = group.owner ? find_at(entity.body, *group.owner) : nullptr)
    entity.owner = owner->is_null() ? std::nullopt : std::optional(text_of(*owner));
  held = std::make_shared<const Entity>(std::move(entity));
}

void fold_group(const Group& group, const Update::Folding& folding, Entities& entities) {
  const Fold& fold = *folding.fold;
  if (!folding.path.empty()) {
    if (const auto held = entities.find({fold.index, folding.path.front()}); held != entities.end())
      fold_entity(group, fold.verb, std::span(folding.path).subspan(1), folding.value, held->second);
    return;
  }
  if (fold.verb == Verb::clear || fold.verb == Verb::replace)
    std::erase_if(entities, [&](const auto& entry) { return entry.first.group == fold.index; });
  if (fold.verb == Verb::remove) {
    for (const json::value& id : folding.value.is_array() ? folding.value.get_array() : json::array(1, folding.value))
      entities.erase({fold.index, text_of(id)});
  }
  for (const auto& entity : folding.entities) {
    auto& held = entities[entity->key];
    held&& fold.verb == Verb::merge ? fold_entity(group, Verb::merge, {}, entity->body, held)
                                    : static_cast<void>(held = entity);
  }
}

}  // namespace

void start_view(const StateFormat& format, View& view) {
  view.balances.clear();
  view.values.clear();
  for (const Named& balance : format.balances) view.balances.push_back(initial_value(format, balance));
  for (const Named& value : format.values) view.values.push_back(initial_value(format, value));
}

void fold_into(const StateFormat& format, const Update::Folding& folding, View& view) {
  const Fold& fold = *folding.fold;
  if (fold.part == Fold::Part::group) return fold_group(format.groups[fold.index], folding, view.entities);
  const bool balance = fold.part == Fold::Part::balance;
  json::value& part = (balance ? view.balances : view.values).at(fold.index);
  if (fold.verb == Verb::clear && folding.path.empty()) {
    part = initial_value(format, (balance ? format.balances : format.values)[fold.index]);
  } else if (json::value* place = reach(part, folding.path)) {
    fold_value(fold.verb, folding.value, *place);
  }
}

}  // namespace foulplay
