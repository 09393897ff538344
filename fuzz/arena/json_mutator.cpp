#include "fuzz/arena/json_mutator.hpp"

#include <algorithm>

namespace foulplay {
namespace {

void collect(json::value& node, std::vector<json::value*>& nodes) {
  nodes.push_back(&node);
  if (auto* members = node.if_object()) {
    for (auto& member : *members) collect(member.value(), nodes);
  } else if (auto* items = node.if_array()) {
    for (json::value& item : *items) collect(item, nodes);
  }
}

json::value nudged(std::int64_t number, Dice& dice) {
  const std::int64_t power = std::int64_t{1} << dice.below(34);
  number %= std::int64_t{1} << 40U;
  const std::array options{number + 1, number - 1, -number, number * 2,     number * 10,
                           power,      power - 1,  -power,  std::int64_t{0}};
  return dice.pick(options);
}

}  // namespace

void JsonMutator::learn(const json::value& legal_message) {
  walk(legal_message, "", [&](const std::string& pointer, const json::value& node) {
    const std::string key = pointer.substr(pointer.rfind('/') + 1);
    if (std::ranges::count(keys_, key) == 0) keys_.push_back(key);
    if (std::ranges::count(values_, node) == 0) values_.push_back(node);
  });
}

json::value JsonMutator::replacement(const json::value& old, Dice& dice) const {
  if (old.is_int64() && !dice.one_in(4)) return nudged(old.get_int64(), dice);
  if (const auto* text = old.if_string(); text != nullptr && dice.one_in(2)) {
    // Ids tend to end in a number, and their neighbours are other entities.
    const std::size_t stem = text->find_last_not_of("0123456789") + 1;
    if (stem < text->size()) return json::string(std::string(text->subview(0, stem)) + std::to_string(dice.below(32)));
  }
  if (dice.one_in(10)) {
    const json::array odd{nullptr, true, 0.5, "", "constructor", json::array(), json::object(), json::array(1, old)};
    return dice.pick(odd);
  }
  constexpr int tries = 16;
  for (int attempt = 0; attempt < tries; ++attempt) {
    if (const json::value& other = dice.pick(values_); other.kind() == old.kind()) return other;
  }
  return dice.pick(values_);
}

void JsonMutator::vary(json::value& node, Dice& dice) const {
  constexpr int tries = 4;
  if (auto* items = node.if_array(); items != nullptr && !items->empty()) {
    // Numbers in a list are mostly a tuple.
    if (items->front().is_number() || !dice.one_in(3)) return vary(dice.pick(*items), dice);
    if (items->size() > 1 && dice.one_in(3)) return items->pop_back();
    items->push_back(json::value(dice.pick(*items)));
    return vary(items->back(), dice);
  }
  for (int attempt = 0; attempt < tries; ++attempt) {
    if (json::value other = replacement(node, dice); other.kind() == node.kind()) {
      node = std::move(other);
      return;
    }
  }
}

void JsonMutator::mutate(json::value& message, Dice& dice) const {
  std::vector<json::value*> nodes;
  collect(message, nodes);
  json::value& node = *dice.pick(nodes);
  if (auto* items = node.if_array(); items != nullptr && !items->empty()) {
    auto* place = items->begin() + dice.below(items->size());
    if (dice.one_in(4)) {
      items->erase(place);
    } else {
      items->push_back(dice.one_in(2) ? json::value(*place) : replacement(*place, dice));
    }
  } else if (auto* members = node.if_object(); members != nullptr && !members->empty() && dice.one_in(3)) {
    if (dice.one_in(2)) {
      members->erase(members->begin() + dice.below(members->size()));
    } else {
      (*members)[dice.pick(keys_)] = dice.pick(values_);
    }
  } else {
    node = replacement(node, dice);
  }
}

}  // namespace foulplay
