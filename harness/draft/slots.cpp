// A command's template, and what each of its slots holds.
#include <fmt/format.h>

#include <cmath>

#include "harness/draft/study.hpp"
#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

// A value, with the move that sent it.
using Uses = std::vector<std::pair<const RecordedMove*, const json::value*>>;

// A recording shows only a few legal values, so a range is far wider than they are. It rules out the sign.
json::object number_slot(const std::string& name, const Uses& uses) {
  double low = HUGE_VAL;
  double high = 0;
  for (const auto& [move, value] : uses) {
    low = std::min(low, *number_of(*value));
    high = std::max(high, std::abs(*number_of(*value)));
  }
  const double most = std::min(std::pow(10, std::ceil(std::log10(std::max(high, 100.0))) + 1), 9e15);
  const double least = low < 0 ? -most : low >= 1 && hints_at(name, {"qty", "count", "quantity", "amount"}) ? 1 : 0;
  const bool whole = std::ranges::none_of(uses, [](const auto& use) { return use.second->is_double(); });
  json::object slot{{whole ? "integer" : "number", json::array{json_number(least), json_number(most)}}};
  if (high <= most && !names_a_credential(name)) slot["example"] = *uses.front().second;
  return slot;
}

class SlotDrafter {
 public:
  SlotDrafter(Study& study, DraftedCommand& command) : study_(study), command_(command) {}

  std::optional<std::string> hole_for(const std::string& pointer, const json::value& node) {
    if (pointer == study_.seq) return "${seq}";
    if (pointer.empty() || node.is_null() || node.is_object() || command_.model->sent->tag.contains(pointer))
      return std::nullopt;
    constexpr std::size_t most_slots = 64;
    if (command_.slots.size() == most_slots)
      return node.is_string() ? std::optional<std::string>(R"("")") : std::nullopt;
    Uses uses{{command_.model, &node}};
    bool optional = false;
    for (const RecordedMove* use : command_.uses) {
      const json::value* value = find_at(use->sent->body, pointer);
      optional |= value == nullptr;
      if (value != nullptr && (value->kind() == node.kind() || (value->is_number() && node.is_number())))
        uses.emplace_back(use, value);
    }
    const auto is_the_sender = [&](const auto& use) { return player_named(*use.second) == use.first->player; };
    if (node.is_string() && study_.me && !study_.captures_me_late && std::ranges::all_of(uses, is_the_sender) &&
        !hints_at(name_at(pointer), {"name"}))
      return "${me}";
    const auto variable = study_.variables.find(identifier_key(pointer, node).value_or(""));
    if (variable != study_.variables.end() && variable->second != "room" && !is_captured_late(variable->second))
      return "${" + variable->second + '}';

    json::object declaration = node.is_array() ? list_slot(pointer, uses) : single_slot(pointer, uses);
    if (declaration.empty()) return node.is_string() ? std::optional<std::string>("\"\"") : std::nullopt;
    if (optional) declaration["optional"] = true;
    std::string name = name_at(pointer);
    const std::string stem = name;
    for (int nth = 2; !names_.insert(name).second; ++nth) name = stem + std::to_string(nth);
    command_.slots.push_back({name, pointer, std::move(declaration)});
    return "${" + name + '}';
  }

 private:
  int player_named(const json::value& value) const {
    const auto found = study_.names.find(text_of(value));
    return found == study_.names.end() ? none : found->second;
  }

  bool is_captured_late(const std::string& variable) const {
    return std::ranges::any_of(study_.captures,
                               [&](const auto& entry) { return entry.second.second.contains(variable); });
  }

  json::object entity_slot(const std::string& name, const Uses& uses) const {
    for (const bool by_name : {true, false}) {
      for (const StatePart& group : study_.parts) {
        // A small number may be an id by chance, so there the name must agree.
        const bool fits =
            by_name ? hints_at(name, {group.name, group.name + 's'})
                    : uses.front().second->is_string() || hints_at(name, {"target", "id", "ids", "victim", "source"});
        const auto is_known = [&](const auto& use) { return group.owners.contains(text_of(*use.second)); };
        if (!fits || !std::ranges::all_of(uses, is_known)) continue;
        const auto own = std::ranges::count_if(
            uses, [&](const auto& use) { return group.owners.at(text_of(*use.second)) == use.first->player; });
        return {{own == std::ssize(uses) ? "own" : own == 0 ? "rival" : "entity", group.name}};
      }
    }
    return {};
  }

  // An id that the server gave out in play is captured wherever its sender first saw it.
  json::object captured_slot(const std::string& pointer, const Uses& uses) {
    const auto key = identifier_key(pointer, *uses.front().second);
    const Trail* trail = study_.trail(pointer, *uses.front().second);
    if (trail == nullptr || !trail->origin || trail->origin->message == nullptr) return {};
    if (study_.variables.contains(*key) && study_.variables.at(*key) == "room") return {{"captured", "room"}};
    // What all are told before anybody moves is the game's vocabulary.
    const RecordedMove* maker = study_.cause(trail->origin->message);
    if ((trail->origin->message < study_.moves.front().sent || maker == nullptr) && !looks_random(*key) &&
        !hints_at(name_at(pointer), {"id"}))
      return {};
    std::string name = name_at(pointer);
    if (name == "id" || name == "value" || name == "room") name = command_.name + "Id";
    for (const auto& [move, value] : uses) {
      const Trail* each = study_.trail(pointer, *value);
      if (each == nullptr) continue;
      study_.variables.try_emplace(*identifier_key(pointer, *value), name);
      const auto shown = each->shown.find(move->sent->connection);
      if (shown == each->shown.end() || shown->second.message->tag.empty()) continue;
      auto& [sample, captures] = study_.captures[shown->second.message->kind];
      sample = shown->second.message;
      captures.emplace(name, shown->second.pointer);
    }
    return is_captured_late(name) ? json::object{{"captured", name}} : json::object();
  }

  json::object text_slot(const std::string& name, const Uses& uses) {
    const bool is_room_command = study_.join != nullptr && (command_.model->kind() == study_.create->kind() ||
                                                            command_.model->kind() == study_.join->kind());
    if (is_room_command && hints_at(name, {"passw", "pwd", "pin"})) {
      study_.has_password = true;
      return {{"captured", "password"}};
    }
    const auto is_a_name = [&](const auto& use) { return player_named(*use.second) == use.first->player; };
    if (hints_at(name, {"name", "nick"}) || std::ranges::any_of(uses, is_a_name))
      return {{"text", json::array{1, 200}}, {"example", "@numbered/Player"}};
    const auto is_a_word = [](const auto& use) { return is_word(*use.second); };
    if (names_a_credential(name) || (name == "value" && names_a_credential(command_.name)) ||
        hints_at(name, {"text", "message", "msg", "subject", "title", "description", "content"}) ||
        (name == "value" && hints_at(command_.name, {"chat", "say", "message"})) ||
        !std::ranges::all_of(uses, is_a_word))
      return {{"text", json::array{1, 200}}};
    constexpr std::size_t most_choices = 16;
    json::array choices;
    for (const auto& [move, value] : uses) {
      if (choices.size() < most_choices && std::ranges::count(choices, *value) == 0) choices.push_back(*value);
    }
    return {{"one_of", choices}};
  }

  json::object plain_slot(const std::string& name, const Uses& uses) {
    const json::value& first = *uses.front().second;
    if (first.is_bool()) return {{"boolean", true}, {"example", first}};
    return first.is_number() ? number_slot(name, uses) : first.is_string() ? text_slot(name, uses) : json::object();
  }

  json::object single_slot(const std::string& pointer, const Uses& uses) {
    const std::string name = name_at(pointer);
    const auto is_a_rival = [&](const auto& use) {
      return player_named(*use.second) != none && player_named(*use.second) != use.first->player;
    };
    const bool names_rivals = std::ranges::all_of(uses, is_a_rival) &&
                              (uses.front().second->is_string() || hints_at(name, {"player", "to", "target", "seat"}));
    // A player's own figure has the player's id, and is there only during the game.
    if (names_rivals && !hints_at(name, {"target", "victim"})) return {{"seat", "rival"}};
    if (json::object entity = entity_slot(name, uses); !entity.empty()) return entity;
    if (names_rivals) return {{"seat", "rival"}};
    json::object captured = captured_slot(pointer, uses);
    return captured.empty() ? plain_slot(name, uses) : captured;
  }

  json::object list_slot(const std::string& pointer, const Uses& lists) {
    Uses items;
    for (const auto& [move, list] : lists) {
      for (const json::value& item : list->get_array()) items.emplace_back(move, &item);
    }
    if (items.empty()) return {};
    json::object declaration;
    if (std::ranges::all_of(items, [](const auto& use) { return use.second->is_primitive(); }))
      declaration = entity_slot(name_at(pointer), items);
    for (const auto& [key, first] :
         items.front().second->is_object() ? items.front().second->get_object() : json::object()) {
      Uses values;
      for (const auto& [move, item] : items) {
        const json::value* value = find_at(*item, child_pointer("", key));
        if (value == nullptr || value->is_structured() || value->is_null() || value->is_number() != first.is_number() ||
            value->is_bool() != first.is_bool())
          return {};
        values.emplace_back(move, value);
      }
      if (!declaration.contains("fields")) declaration["fields"].emplace_object();
      declaration["fields"].get_object()[key] = plain_slot(key, values);
    }
    if (!declaration.empty()) declaration["list"] = {declaration.contains("fields") ? 0 : 1, 100};
    return declaration;
  }

  Study& study_;
  DraftedCommand& command_;
  std::set<std::string> names_{"seq", "me"};
};

}  // namespace

void draft_slots(Study& study, DraftedCommand& command) {
  SlotDrafter drafter(study, command);
  command.send = json_template(command.model->sent->body, [&](const std::string& pointer, const json::value& node) {
    return drafter.hole_for(pointer, node);
  });
}

}  // namespace foulplay
