#include "harness/model/view_document.hpp"

#include <cmath>

namespace foulplay {
namespace {

// What no view shows has no members, so that nothing can be said of it.
json::value what_it_names(const Profile& profile, const Views& views, int seat, const Slot& slot,
                          const json::value& item) {
  if (slot.names_entity()) {
    const Entity* entity = entity_shown(views, seat, slot, {slot.group, text_of(item)});
    return entity == nullptr ? json::value(json::object()) : entity->body;
  }
  if (slot.type == Slot::Type::seat) {
    const auto* named = std::ranges::find(views, text_of(item), &View::me);
    return named == views.end() ? json::value(json::object()) : brief_document(profile.state, *named);
  }
  if (slot.type != Slot::Type::from) return item;
  const json::value* listed = item_shown(views.at(seat), slot, item);
  return listed == nullptr ? json::value(json::object()) : *listed;
}

// Also adds each slot's value to the holes.
json::object slots_of(const Profile& profile, const Views& views, int seat, const Command& command,
                      const json::object& args, json::object& holes) {
  json::object slots;
  for (const Slot& slot : command.slots) {
    if (!args.contains(slot.name)) continue;
    holes[slot.name] = args.at(slot.name);
    json::array named;
    for (const json::value* item : items_of(args, slot))
      named.push_back(what_it_names(profile, views, seat, slot, *item));
    slots[slot.name] = slot.list ? json::value(std::move(named)) : std::move(named.front());
  }
  return slots;
}

bool reads_only_slots(const Condition& condition) {
  return std::ranges::all_of(condition.tests, [](const Condition::Test& test) {
    return test.clause.pointer.starts_with("/slots/") &&
           std::ranges::none_of(test.bounds, [](const Condition::Bound& bound) { return bound.operand.is_string(); });
  });
}

template <class Coordinates>
Point point_at(const json::value& document, const Coordinates& coordinates) {
  Point point;
  for (const auto& coordinate : coordinates) {
    const auto number = Condition::Bound{.operand = json::value(coordinate)}.number(document, {});
    if (!number) return {};
    point.push_back(*number);
  }
  return point;
}

}  // namespace

json::value brief_document(const StateFormat& format, const View& view) {
  json::object document;
  for (std::size_t index = 0; index < view.balances.size(); ++index)
    document[format.balances[index].name] = view.balances[index];
  for (std::size_t index = 0; index < view.values.size(); ++index)
    document[format.values[index].name] = view.values[index];
  json::object own;
  for (const auto& [key, entity] : view.entities) {
    if (view.owns(*entity)) own.emplace(format.groups[key.group].name, entity->body);
  }
  for (const Group& group : format.groups) own.emplace(group.name, nullptr);
  document["my"] = std::move(own);
  return document;
}

const json::value& full_document(const StateFormat& format, const View& view) {
  if (view.document) return *view.document;
  json::value document = brief_document(format, view);
  json::object own;
  for (int index = 0; const Group& group : format.groups) {
    json::object all;
    json::array& mine = own[group.name].emplace_array();
    for (const auto& [key, entity] : view.entities) {
      if (key.group != index) continue;
      all[key.id] = entity->body;
      if (view.owns(*entity)) mine.push_back(entity->body);
    }
    document.get_object().emplace(group.name, std::move(all));
    ++index;
  }
  document.get_object().emplace("own", std::move(own));
  return *(view.document = std::make_shared<const json::value>(std::move(document)));
}

Fields names_at(const StateFormat& format, const View& view, const std::string& pointer) {
  Fields names;
  for (const Selection::Item& item : select(full_document(format, view), pointer).items)
    names.insert(text_of(*item.value));
  return names;
}

json::object holes_of(const View& view) { return {{"me", view.me ? json::value(*view.me) : json::value()}}; }

CallInView::CallInView(const Profile& profile, const Views& views, int seat, const Command& command,
                       const json::object& args)
    : profile_(profile),
      command_(command),
      document_(full_document(profile.state, views.at(seat))),
      holes_(holes_of(views.at(seat))) {
  document_.get_object()["slots"] = slots_of(profile, views, seat, command, args, holes_);
}

const Condition* first_that_holds(std::span<const Condition> conditions, const Profile& profile, const Views& views,
                                  int seat, const Command& command, const json::object& args) {
  if (conditions.empty()) return nullptr;
  json::value document = std::ranges::all_of(conditions, reads_only_slots)
                             ? json::value(json::object())
                             : full_document(profile.state, views.at(seat));
  json::object holes = holes_of(views.at(seat));
  document.get_object()["slots"] = slots_of(profile, views, seat, command, args, holes);
  const auto found = std::ranges::find_if(
      conditions, [&](const Condition& condition) { return condition.read(document, holes).holds == true; });
  return found == conditions.end() ? nullptr : &*found;
}

Condition::Reading CallInView::outcome(const CallInView& before) const {
  json::value document = document_;
  document.get_object()["before"] = before.document_;
  return command_.outcome.read(document, holes_, Condition::Quantifier::every);
}

std::vector<double> CallInView::bounds_of(const Slot& slot) const {
  std::vector<double> numbers;
  for (const Condition::Test& test : command_.requirement.tests) {
    for (const Condition::Bound& bound : test.bounds) {
      const bool is_subject = test.clause.pointer == "/slots/" + slot.name;
      if (!is_subject && pattern_hole(bound.operand) != slot.name) continue;
      const Condition::Bound other =
          is_subject ? bound : Condition::Bound{.operand = json::string(test.clause.pointer)};
      if (const auto number = other.number(document_, holes_))
        numbers.push_back(*number + (is_subject ? bound.plus : -bound.plus));
    }
  }
  return numbers;
}

Point CallInView::position() const { return point_at(document_, profile_.movement->position); }
Point CallInView::target() const { return point_at(document_, command_.reach->place); }

Point position_of(const Profile& profile, const View& view) {
  return point_at(brief_document(profile.state, view), profile.movement->position);
}

double distance_between(const Movement& movement, const Point& from, const Point& to) {
  double distance = 0;
  for (std::size_t axis = 0; axis < from.size(); ++axis) {
    const double part = std::abs(to.at(axis) - from[axis]);
    distance = movement.metric == Movement::Metric::straight ? std::hypot(distance, part)
               : movement.metric == Movement::Metric::grid   ? std::max(distance, part)
                                                             : distance + part;
  }
  return distance;
}

void add_item(const Store& store, const Selection::Item& item, Holding& holding) {
  const json::value& node = *item.value;
  // An empty place holds nothing, but JSON writes an amount that is NaN as null too.
  if ((node.is_null() && !store.by_key) || !store.where.matches(node)) return;
  const json::value* kind = store.by ? find_at(node, *store.by) : node.is_string() ? &node : nullptr;
  const json::value* amount = store.amount ? find_at(node, *store.amount) : &node;
  if (amount == nullptr || (store.by && (kind == nullptr || kind->is_null()))) return;
  const double otherwise = store.amount || (store.by_key && !node.is_structured()) ? NAN : 1;
  holding[store.by_key          ? item.key
          : !store.kind.empty() ? store.kind
          : kind != nullptr     ? text_of(*kind)
                                : ""] += number_of(*amount).value_or(otherwise);
}

Holding in_hand(const Stock& stock, const json::value& document) {
  Holding holding;
  for (const Selection::Item& item : select(document, stock.stores.front().in).items)
    add_item(stock.stores.front(), item, holding);
  return holding;
}

}  // namespace foulplay
