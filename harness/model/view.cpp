#include "harness/model/view.hpp"

#include <algorithm>

namespace foulplay {
namespace {

std::optional<double> price_of(const Amount& amount, const json::value* key) {
  if (key == nullptr) return std::nullopt;
  if (amount.prices.empty()) return key->is_number() ? std::optional(*number_of(*key) * amount.unit) : number_of(*key);
  const auto price = amount.prices.find(text_of(*key));
  return price == amount.prices.end() ? 0 : price->second;
}

std::optional<double> unit_price(const Amount& amount, const Command& command, const json::object& args,
                                 const Views& views, int seat) {
  const Slot* by = command.slot(amount.by);
  if (by == nullptr) return amount.unit;
  const std::string field = amount.field.fill(args, Template::Syntax::header);
  if (!by->names_entity()) {
    const json::value* key = args.if_contains(by->name);
    if (key == nullptr || by->type != Slot::Type::from || amount.field.empty()) return price_of(amount, key);
    const json::value* item = item_shown(views.at(seat), *by, *key);
    return price_of(amount, item == nullptr ? nullptr : find_at(*item, field));
  }
  double sum = 0;
  for (const EntityKey& key : keys_named(args, *by)) {
    const Entity* entity = entity_shown(views, seat, *by, key);
    if (entity == nullptr) continue;
    const auto price = amount.field.empty() ? amount.unit : price_of(amount, find_at(entity->body, field));
    if (!price) return std::nullopt;
    sum += *price;
  }
  return sum;
}

}  // namespace

std::vector<const json::value*> items_of(const json::object& args, const Slot& slot) {
  const json::value* value = args.if_contains(slot.name);
  if (value == nullptr) return {};
  if (!slot.list || !value->is_array()) return {value};
  std::vector<const json::value*> items;
  for (const json::value& item : value->get_array()) items.push_back(&item);
  return items;
}

std::vector<EntityKey> keys_named(const json::object& args, const Slot& slot) {
  std::vector<EntityKey> keys;
  if (!slot.names_entity()) return keys;
  for (const json::value* item : items_of(args, slot)) {
    EntityKey key{slot.group, text_of(*item)};
    if (std::ranges::find(keys, key) == keys.end()) keys.push_back(std::move(key));
  }
  return keys;
}

const Entity* entity_shown(const Views& views, int seat, const Slot& slot, const EntityKey& key) {
  const auto shown_in = [&](const View& view) {
    const auto found = view.entities.find(key);
    return found == view.entities.end() ? nullptr : found->second.get();
  };
  if (const Entity* entity = shown_in(views.at(seat)); entity != nullptr || slot.type == Slot::Type::own) return entity;
  for (const View& view : views) {
    if (const Entity* entity = shown_in(view); entity != nullptr && view.owns(*entity)) return entity;
  }
  return nullptr;
}

const json::value* item_shown(const View& view, const Slot& slot, const json::value& name) {
  if (slot.value >= std::ssize(view.values)) return nullptr;
  for (const Selection::Item& listed : select(view.values[slot.value], "/*").items) {
    const json::value* own_name = slot.field ? find_at(*listed.value, *slot.field) : nullptr;
    if ((own_name != nullptr ? text_of(*own_name) : listed.key) == text_of(name)) return listed.value;
  }
  return nullptr;
}

std::optional<double> evaluate(const Amount& amount, const Command& command, const json::object& args,
                               const Views& views, int seat) {
  if (!amount.function.empty()) {
    const json::value* answer = args.if_contains(amount.answer_key());
    return answer == nullptr ? std::nullopt : number_of(*answer);
  }
  const auto unit = unit_price(amount, command, args, views, seat);
  if (!unit || amount.times.empty()) return unit ? std::optional(*unit + amount.plus) : unit;
  const json::value* times = args.if_contains(amount.times);
  const auto count = times == nullptr ? std::nullopt : number_of(*times);
  return count ? std::optional(*unit * *count + amount.plus) : std::nullopt;
}

json::array items_on_offer(const Slot& slot, const View& view, bool fitting) {
  json::array names;
  if (slot.value >= std::ssize(view.values)) return names;
  const json::object holes{{"me", view.me ? json::value(*view.me) : json::value()}};
  const auto offer = [&](const json::value& key, const json::value& item) {
    const json::value* name = slot.field ? find_at(item, *slot.field) : &key;
    if (name != nullptr && slot.where.matches(item, &holes) == fitting) names.push_back(*name);
  };
  const json::value& list = view.values[slot.value];
  if (const auto* items = list.if_array()) {
    for (std::int64_t index = 0; const json::value& item : *items) offer(index++, item);
  } else if (const auto* members = list.if_object()) {
    for (const auto& [key, item] : *members) offer(json::value(key), item);
  }
  return names;
}

}  // namespace foulplay
