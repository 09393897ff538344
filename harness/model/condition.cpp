#include "harness/model/condition.hpp"

#include <algorithm>
#include <array>

namespace foulplay {
namespace {

void descend(const Selection::Item& from, std::string_view rest, const json::object& holes, Selection& found) {
  if (rest.empty()) return found.items.push_back(from);
  const std::string_view step = rest.substr(0, rest.find('/', 1));
  rest.remove_prefix(step.size());
  const auto enter = [&](std::string key, const json::value& child) {
    descend({child_pointer(from.pointer, key), std::move(key), &child}, rest, holes, found);
  };
  if (step == "/*") {
    if (const auto* members = from.value->if_object()) {
      for (const auto& [key, member] : *members) enter(key, member);
    } else if (const auto* items = from.value->if_array()) {
      for (std::size_t index = 0; index < items->size(); ++index) enter(std::to_string(index), (*items)[index]);
    }
    return;
  }
  const json::value written(step.substr(1));
  const auto hole = pattern_hole(written);
  const json::value* filling = hole ? holes.if_contains(*hole) : nullptr;
  const std::string key = text_of(filling != nullptr ? *filling : written);
  if (const json::value* child = find_at(*from.value, filling != nullptr ? child_pointer("", key) : std::string(step)))
    return enter(key, *child);
  found.unheard_of |= filling == nullptr && from.value->is_object();
}

std::optional<bool> is_within(const Condition::Test& test, const json::value& item, const json::value& document,
                              const json::object& holes) {
  for (const Condition::Bound& bound : test.bounds) {
    const auto limit = bound.number(document, holes);
    if (!limit) return std::nullopt;
    if (!item.is_number()) return false;
    const double number = *number_of(item) - bound.plus;
    const std::array outcomes{number >= *limit, number <= *limit, number > *limit, *limit > number};
    if (!outcomes.at(static_cast<std::size_t>(bound.kind))) return false;
  }
  return true;
}

Condition::Reading read_test(const Condition::Test& test, const json::value& document, const json::object& holes,
                             Condition::Quantifier quantifier) {
  const Pattern::Clause& clause = test.clause;
  Selection found = select(document, clause.pointer, holes);
  if (test.count || clause.exists) {
    std::erase_if(found.items, [&](const Selection::Item& item) {
      return item.value->is_null() || (!clause.any_of.empty() && !clause.admits(item.value, &holes));
    });
    const std::size_t count = found.items.size();
    return {test.count ? test.count->contains(static_cast<double>(count)) : (count > 0) == clause.exists,
            clause.pointer,
            count == 1 && !test.count ? text_of(*found.items[0].value) : std::to_string(count) + " items"};
  }
  const bool every = clause.negated || quantifier == Condition::Quantifier::every;
  if (quantifier == Condition::Quantifier::every)
    std::erase_if(found.items, [](const Selection::Item& item) { return item.value->is_null(); });
  if (found.items.empty() && (found.unheard_of || quantifier == Condition::Quantifier::every)) return {std::nullopt};
  for (const Selection::Item& item : found.items) {
    const auto passes =
        test.bounds.empty() ? clause.admits(item.value, &holes) : is_within(test, *item.value, document, holes);
    if (passes != every) return {passes, clause.pointer, text_of(*item.value)};
  }
  return {every, clause.pointer, found.items.size() == 1 ? text_of(*found.items[0].value) : "nothing that fits"};
}

}  // namespace

Selection select(const json::value& document, std::string_view pointer, const json::object& holes) {
  Selection found;
  descend({.value = &document}, pointer, holes, found);
  return found;
}

std::optional<double> Condition::Bound::number(const json::value& document, const json::object& holes) const {
  if (!operand.is_string()) return number_of(operand);
  if (const auto hole = pattern_hole(operand)) return holes.contains(*hole) ? number_of(holes.at(*hole)) : std::nullopt;
  const Selection found = select(document, operand.get_string(), holes);
  return found.items.size() == 1 ? number_of(*found.items[0].value) : std::nullopt;
}

Condition::Reading Condition::read(const json::value& document, const json::object& holes,
                                   Quantifier quantifier) const {
  Reading whole;
  for (const Test& test : tests) {
    const std::optional<bool> binds = test.when.empty() ? true : Condition{test.when}.read(document, holes).holds;
    if (binds == false) continue;
    Reading reading = read_test(test, document, holes, quantifier);
    if (reading.holds == false && binds) return reading;
    if (reading.holds != true) whole.holds.reset();
  }
  return whole;
}

}  // namespace foulplay
