// What each command costs or brings, and which can be had only once.
#include <cmath>

#include "harness/draft/study.hpp"
#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

using Sums = std::vector<std::pair<const RecordedMove*, double>>;

// One price for each word of `by`, times a slot, plus a fee. Nothing unless it fits every use.
std::optional<json::object> fit(const Sums& sums, const DraftedSlot* by, const DraftedSlot* times, double fee) {
  json::object prices;
  for (const auto& [use, sum] : sums) {
    const json::value* word = by == nullptr ? nullptr : find_at(use->sent->body, by->pointer);
    const json::value* given = times == nullptr ? nullptr : find_at(use->sent->body, times->pointer);
    const double count = times == nullptr ? 1 : given == nullptr ? 0 : number_of(*given).value_or(0);
    if (count == 0 && sum == fee) continue;
    const double price = count == 0 ? 0 : (sum - fee) / count;
    if (price <= 0 || price > 1e9 || price != std::floor(price) || (by != nullptr && word == nullptr) ||
        prices.emplace(by == nullptr ? "" : text_of(*word), json_number(price)).first->value() != json_number(price))
      return std::nullopt;
  }
  if (prices.empty() || (by != nullptr && prices.size() != by->declaration.at("one_of").get_array().size()))
    return std::nullopt;
  json::object amount =
      by == nullptr ? json::object{{"price", prices.at("")}} : json::object{{"by", by->name}, {"prices", prices}};
  if (times != nullptr) amount["times"] = times->name;
  if (fee > 0) amount["plus"] = json_number(fee);
  return amount;
}

std::optional<json::object> amount_of(const DraftedCommand& command, const Sums& sums) {
  const DraftedSlot* by = command.slot_with("one_of");
  for (const DraftedSlot& slot : command.slots) {
    if (!slot.has("integer") ||
        !hints_at(slot.name, {"qty", "count", "quantity", "amount", "gold", "coin", "money", "bet", "n"}))
      continue;
    const json::value* first = find_at(sums.front().first->sent->body, slot.pointer);
    const double fee = sums.front().second - (first == nullptr ? 0 : number_of(*first).value_or(0));
    if (auto amount = fit(sums, by, &slot, 0)) return amount;
    return fee > 0 ? fit(sums, nullptr, &slot, fee) : std::nullopt;
  }
  // What an entity or a capture is worth, a few uses do not tell.
  const bool names_a_thing = command.slot_with("list") != nullptr || command.slot_with("captured") != nullptr;
  return names_a_thing ? std::nullopt : fit(sums, by, nullptr, 0);
}

// Returns whether it gave and never took.
bool draft_amount(const Study& study, DraftedCommand& command, std::size_t part) {
  Sums sums;
  for (const RecordedMove* use : command.uses) {
    if (use->before[part] == nullptr || use->after[part] == nullptr) continue;
    sums.emplace_back(use, number_of(*use->after[part]).value_or(0) - number_of(*use->before[part]).value_or(0));
  }
  const bool gives = std::ranges::any_of(sums, [](const auto& sum) { return sum.second > 0; });
  const bool takes = std::ranges::any_of(sums, [](const auto& sum) { return sum.second < 0; });
  if (gives == takes) return false;
  for (auto& [use, sum] : sums) sum = std::abs(sum);
  if (auto amount = amount_of(command, sums)) {
    const DraftedSlot* seat = command.slot_with("seat");
    if (takes && seat != nullptr && sums.front().first->rivals_gains[part] == sums.front().second)
      (*amount)["to"] = seat->name;
    command.rest.guess((gives ? "gain." : "cost.") + study.parts[part].name,
                       amount->size() == 1 ? amount->at("price") : json::value(*amount));
  }
  return gives;
}

}  // namespace

void draft_prices(Study& study) {
  for (DraftedCommand& command : study.commands) {
    bool gives = false;
    for (std::size_t part = 0; part < study.parts.size(); ++part) {
      if (study.parts[part].type == StatePart::Type::balance) gives |= draft_amount(study, command, part);
    }
    std::set<std::string> distinct;
    for (const RecordedMove* use : command.uses) {
      json::array values(1, use->player);
      for (const DraftedSlot& slot : command.slots) {
        if (const json::value* value = find_at(use->sent->body, slot.pointer)) values.push_back(*value);
      }
      distinct.insert(text_of(values));
    }
    const bool is_a_claim =
        hints_at(command.name, {"claim", "redeem", "reward", "daily", "bonus"}) || (gives && command.slots.empty());
    if (!is_a_claim || distinct.size() < command.uses.size()) continue;
    const DraftedSlot* thing = command.slot_with("captured");
    const DraftedSlot* word = command.slot_with("one_of");
    json::object once{{"per", thing != nullptr ? "anyone" : study.has_credential ? "account" : "match"}};
    if (thing != nullptr || word != nullptr) once["by"] = (thing != nullptr ? thing : word)->name;
    command.rest.guess("once", once, "it gives something, and nobody had it twice");
  }
}

}  // namespace foulplay
