#include "harness/codec/symbols.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/json/serialize.hpp>
#include <charconv>
#include <cmath>

#include "harness/model/examples.hpp"
#include "harness/model/strain.hpp"
#include "harness/model/view_document.hpp"

namespace foulplay {
namespace {

constexpr std::int64_t longest_expansion = 1 << 20;

// Removes and returns the text up to the separator.
std::string_view take(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

std::int64_t integer_in(std::string_view text) {
  std::int32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

json::value raw(const std::string& text) { return json::string(raw_mark + text); }

// Shaped like the server's own ids, so that it gets as far as the look-up.
json::value invented_id(const Entity& model, std::int64_t nth) {
  constexpr std::int64_t far_off = 900'000;
  if (model.id.is_number()) return far_off + nth;
  std::string text = model.key.id;
  const std::size_t stem = text.find_last_not_of("0123456789") + 1;
  if (text.size() < 12) return json::string(text.substr(0, stem) + std::to_string(far_off + nth));
  for (char& letter : std::span(text).last(6)) letter = letter == '0' ? '1' : '0';
  return json::string(text);
}

std::vector<const Entity*> candidates(std::string_view whose, int group, const Situation& at) {
  const View& mine = at.views.at(at.eyes);
  const View& theirs = at.views.at(rival_of(at.eyes));
  std::vector<const Entity*> found;
  const auto collect = [&](const Entities& entities, auto wanted) {
    for (const auto& [key, entity] : entities) {
      if (key.group == group && wanted(*entity)) found.push_back(entity.get());
    }
  };
  if (whose == "own") {
    collect(mine.entities, [&](const Entity& entity) { return mine.owns(entity); });
  } else if (whose == "rival" || whose == "hidden") {
    collect(theirs.entities, [&](const Entity& entity) {
      // A seat with no place in the game may see nothing, and still knows whom to attack.
      // Nor is a hand of cards ever shown to another seat.
      return theirs.owns(entity) && (!mine.me || !at.profile.state.groups[group].owner ||
                                     mine.entities.contains(entity.key) == (whose == "rival"));
    });
  } else if (whose == "gone") {
    collect(at.roster, [&](const Entity& entity) { return mine.owns(entity) && !mine.entities.contains(entity.key); });
  } else if (whose == "neutral") {
    collect(mine.entities, [](const Entity& entity) { return !entity.owner; });
  } else if (whose == "seen") {
    collect(mine.entities, [](const Entity&) { return true; });
  } else if (whose == "invented" || whose == "ever") {
    collect(at.roster, [](const Entity&) { return true; });
  }
  return found;
}

// What one of our seats has had, whether or not it still shows.
std::vector<const Entity*> departed(int group, const Situation& at) {
  std::vector<const Entity*> found;
  for (const auto& [key, entity] : at.roster) {
    if (key.group == group && std::ranges::any_of(at.views, [&](const View& view) { return view.owns(*entity); }))
      found.insert(found.begin(), entity.get());
  }
  return found;
}

std::optional<json::value> entity_id(std::string_view whose, std::string_view rest, const Situation& at,
                                     const Slot* slot) {
  const int group = index_by_name(at.profile.state.groups, take(rest, '/'));
  const std::int64_t nth = integer_in(take(rest, '/'));
  std::vector<const Entity*> found = candidates(whose, group, at);
  if (found.empty() && rest == "ever") found = departed(group, at);
  if (found.empty()) return std::nullopt;
  if (whose == "invented") return invented_id(*found.front(), std::abs(nth));
  const auto unfit = [&](const Entity* entity) { return slot != nullptr && !slot->where.matches(entity->body); };
  if (rest != "any" && !std::ranges::all_of(found, unfit)) std::erase_if(found, unfit);
  return found[(nth % std::ssize(found) + std::ssize(found)) % std::ssize(found)]->id;
}

std::optional<json::value> variable(int seat, std::string_view name, const Situation& at) {
  const json::value* value = at.variables.at(seat).if_contains(name);
  return value == nullptr ? std::nullopt : std::optional(*value);
}

// The nth item that a `from` slot may name; or one that it may not: "unfit" for its `where`, or the rival's alone.
std::optional<json::value> list_item(std::string_view rest, const Situation& at, const Slot* slot) {
  if (slot == nullptr || slot->type != Slot::Type::from) return std::nullopt;
  const std::int64_t nth = integer_in(take(rest, '/'));
  const json::array legal = items_on_offer(*slot, at.views.at(at.eyes));
  json::array found =
      rest.empty() ? legal
                   : items_on_offer(*slot, at.views.at(rest == "unfit" ? at.eyes : rival_of(at.eyes)), rest != "unfit");
  const auto is_legal = [&](const json::value& item) { return std::ranges::count(legal, item) > 0; };
  if (!rest.empty()) found.erase(std::remove_if(found.begin(), found.end(), is_legal), found.end());
  if (found.empty()) return std::nullopt;
  return found[(nth % std::ssize(found) + std::ssize(found)) % std::ssize(found)];
}

// A member of the room who is neither the sender nor its rival.
std::optional<json::value> third_party(std::string_view name, const Situation& at) {
  for (int seat = max_players - 1; seat >= 0; --seat) {
    const View& view = at.views.at(seat);
    if (seat != at.seat && seat != rival_of(at.seat) && view.me && view.standing == Standing::member)
      return variable(seat, name, at);
  }
  return std::nullopt;
}

json::value marked_text(std::string_view command, const Situation& at) {
  std::size_t bits = std::hash<std::string>()(at.views.at(at.seat).me.value_or("") + '/' + std::string(command));
  json::string text(text_mark);
  for (; text.size() < marked_text_size; bits /= 26) text.push_back(static_cast<char>('a' + bits % 26));
  return text;
}

// A coordinate that is so far from the seat's own, in a direction where there is room.
std::optional<json::value> ahead(std::string_view text, const Situation& at, const Slot* slot) {
  const auto& movement = at.profile.movement;
  if (!movement || slot == nullptr) return std::nullopt;
  const Point here = position_of(at.profile, at.views.at(at.seat));
  const auto axis = std::ranges::find(movement->to, slot->name) - movement->to.begin();
  if (axis >= std::ssize(here)) return std::nullopt;
  double distance = 0;
  std::from_chars(text.data(), text.data() + text.size(), distance);
  const double from = movement->relative ? 0 : here[axis];
  const double to = std::max(slot->range.low, from + distance <= slot->range.high ? from + distance : from - distance);
  return json_number(slot->type == Slot::Type::integer ? std::floor(to) : to);
}

std::optional<json::value> expand(std::string_view symbol, const Situation& at, const Slot* slot) {
  const std::string_view kind = take(symbol, '/');
  const auto length = std::clamp<std::int64_t>(integer_in(symbol), 0, longest_expansion);
  if (kind == "my") return variable(at.seat, symbol, at);
  if (kind == "their") return variable(rival_of(at.seat), symbol, at);
  if (kind == "third") return third_party(symbol, at);
  if (kind == "item") return list_item(symbol, at, slot);
  if (kind == "marked") return marked_text(symbol, at);
  if (kind == "ahead") return ahead(symbol, at, slot);
  if (kind == "numbered") return json::string(std::string(symbol) + std::to_string(at.seat + 1));
  if (kind == "letters") return json::string(length, 'x');
  if (kind == "nested") return raw(std::string(length, '[') + std::string(length, ']'));
  if (kind == "strain") {
    const std::string_view name = take(symbol, '/');
    const auto size = static_cast<std::size_t>(std::max<std::int64_t>(integer_in(symbol), 0));
    if (const auto text = strained_text(name, size, true)) return json::string(*text);
    const auto text = strained_json(name, size);
    return text ? std::optional(raw(*text)) : std::nullopt;
  }
  if (kind == "raw") return raw(percent_decoded(symbol));
  return entity_id(kind, symbol, at, slot);
}

std::optional<json::value> resolve_symbol(std::string_view symbol, const Situation& at, const Slot* slot) {
  auto value = expand(take(symbol, '|'), at, slot);
  if (value && symbol == "upper") return json::string(boost::algorithm::to_upper_copy(text_of(*value)));
  if (!value || symbol != "retyped") return value;
  if (!value->is_string()) return json::string(text_of(*value));
  const std::string text = text_of(*value);
  return integer_in(std::string_view(text).substr(text.find_last_not_of("0123456789") + 1));
}

// The most that the seat can pay for, plus the offset.
std::optional<json::value> affordable(const Command& command, const Slot& slot, json::object args, std::int64_t offset,
                                      const Situation& at) {
  const View& view = at.views.at(at.seat);
  args[slot.name] = 1;
  double most = slot.range.high;
  for (const Amount& cost : command.costs) {
    const double unit =
        cost.times == slot.name ? evaluate(cost, command, args, at.views, at.seat).value_or(0) - cost.plus : 0;
    if (unit > 0) most = std::min(most, std::floor((view.balance(cost.balance).value_or(0) - cost.plus) / unit));
  }
  most += static_cast<double>(offset);
  return slot.range.contains(most) ? std::optional<json::value>(static_cast<std::int64_t>(most)) : std::nullopt;
}

// All that the seat has in hand of what the slot gives up, plus the offset. A list gets one item.
std::optional<json::value> all_held(const Command& command, const Slot& slot, const json::object& args,
                                    std::int64_t offset, const Situation& at) {
  const auto flow = std::ranges::find_if(command.flows, [&](const Flow& each) {
    return !each.gain && each.stock != none && (each.list == slot.name || each.amount.times == slot.name);
  });
  if (flow == command.flows.end()) return std::nullopt;
  const Stock& stock = at.profile.state.stocks[flow->stock];
  Holding held = in_hand(stock, full_document(at.profile.state, at.views.at(at.seat)));
  const auto amount_of = [&](const std::string& kind, const Slot& number) -> std::optional<json::value> {
    const double amount = held[kind] + static_cast<double>(offset);
    return number.range.contains(amount) ? std::optional(json_number(amount)) : std::nullopt;
  };
  if (flow->list.empty()) return amount_of(flow->kind.fill(args, Template::Syntax::verbatim), slot);
  const Store& store = stock.stores.front();
  const int field = index_by_name(slot.fields, top_field(store.amount.value_or("")));
  auto list = resolve(legal_value(at.profile, command, slot), at, &slot);
  if (field == none || !list || !list->is_array() || list->get_array().empty()) return std::nullopt;
  json::value& item = list->get_array().front();
  const json::value* kind = find_at(item, store.by.value_or(""));
  const auto amount =
      kind == nullptr || !item.is_object() ? std::nullopt : amount_of(text_of(*kind), slot.fields[field]);
  if (!amount) return std::nullopt;
  item.get_object()[slot.fields[field].name] = *amount;
  return list;
}

// As much as the seat has room for of what the slot brings, plus the offset; or the most that the slot allows.
std::optional<json::value> all_that_fits(const Command& command, const Slot& slot, std::int64_t offset,
                                         const Situation& at) {
  for (const Flow& flow : command.flows) {
    if (!flow.gain || flow.stock == none || flow.amount.times != slot.name) continue;
    const Stock& stock = at.profile.state.stocks[flow.stock];
    const json::value& document = full_document(at.profile.state, at.views.at(at.seat));
    std::optional<double> room = stock.most ? stock.most->number(document, {}) : std::nullopt;
    if (!room) continue;
    for (const auto& [kind, amount] : in_hand(stock, document)) *room -= amount;
    const double amount = std::floor(*room / std::max(flow.amount.unit, 1.0)) + static_cast<double>(offset);
    if (amount >= slot.range.low) return json_number(std::min(amount, slot.range.high));
  }
  return std::nullopt;
}

// The first number that the command's `requires` compares the slot with, plus the offset.
std::optional<json::value> at_its_bound(const Command& command, const Slot& slot, const json::object& args,
                                        std::int64_t offset, const Situation& at) {
  for (const double bound : CallInView(at.profile, at.views, at.seat, command, args).bounds_of(slot)) {
    if (const double number = bound + static_cast<double>(offset); slot.range.contains(number))
      return json_number(number);
  }
  return std::nullopt;
}

}  // namespace

std::optional<json::value> resolve(const json::value& symbolic, const Situation& situation, const Slot* slot) {
  if (const auto* text = symbolic.if_string(); text != nullptr && text->starts_with('@')) {
    return text->starts_with("@@") ? json::value(text->subview(1)) : resolve_symbol(text->subview(1), situation, slot);
  }
  json::value resolved = symbolic;
  const auto replace = [&](json::value& child) {
    auto value = resolve(child, situation, slot);
    if (value) child = std::move(*value);
    return value.has_value();
  };
  if (auto* items = resolved.if_array(); items != nullptr && !std::all_of(items->begin(), items->end(), replace))
    return std::nullopt;
  if (auto* members = resolved.if_object()) {
    for (auto& member : *members) {
      if (!replace(member.value())) return std::nullopt;
    }
  }
  return resolved;
}

std::optional<json::object> resolve_args(const Call& call, const Command& command, const Situation& situation) {
  json::object args;
  // These depend on the others.
  std::vector<std::pair<const Slot*, std::string_view>> by_wealth;
  for (const Slot& slot : command.slots) {
    const json::value* given = call.args.if_contains(slot.name);
    const std::string_view symbol = given != nullptr && given->is_string() ? given->get_string().subview() : "";
    if (symbol.starts_with("@afford/") || symbol.starts_with("@held/") || symbol.starts_with("@fits/") ||
        symbol.starts_with("@bound/")) {
      by_wealth.emplace_back(&slot, symbol);
      continue;
    }
    auto value = resolve(given != nullptr ? *given : legal_value(situation.profile, command, slot), situation, &slot);
    if (!value && slot.optional && slot.type == Slot::Type::captured) continue;
    if (!value) return std::nullopt;
    args[slot.name] = std::move(*value);
  }
  for (auto [slot, symbol] : by_wealth) {
    const std::string_view kind = take(symbol, '/');
    const std::int64_t offset = integer_in(symbol);
    const auto value = kind == "@held"    ? all_held(command, *slot, args, offset, situation)
                       : kind == "@bound" ? at_its_bound(command, *slot, args, offset, situation)
                       : kind == "@fits"  ? all_that_fits(command, *slot, offset, situation)
                                          : affordable(command, *slot, args, offset, situation);
    if (!value) return std::nullopt;
    args[slot->name] = *value;
  }
  return args;
}

}  // namespace foulplay
