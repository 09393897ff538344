// What each player's view was around each move.
#include "harness/draft/study.hpp"
#include "harness/model/profile.hpp"

namespace foulplay {
namespace {

// A message that only names the thing by its id, and says that it is over.
bool ends(const RecordedMessage& message, const json::value* thing) {
  const json::value* id = thing == nullptr ? nullptr : find_at(*thing, "/id");
  bool names_it = false;
  if (id == nullptr || !hints_at(message.kind, {"left", "leave", "cancel", "complet", "close", "end", "ended", "remove",
                                                "delete", "kick", "expire"}))
    return false;
  for_each_leaf(message.body, [&](const std::string& pointer, const json::value& node) {
    names_it |= node == *id && hints_at(name_at(pointer), {"id"});
  });
  return names_it;
}

void fold(Study& study, const RecordedMessage& message, RecordedView& view) {
  for (std::size_t index = 0; StatePart & part : study.parts) {
    const json::value*& held = view[index++];
    if (const auto source = part.sources.find(message.kind); source != part.sources.end()) {
      held = study.find(message, source->second.pointer);
    } else if (part.type == StatePart::Type::value && ends(message, held) &&
               !hints_at(message.kind, {"player", "member", "user"})) {
      part.cleared_by.try_emplace(message.kind, &message);
      held = nullptr;
    }
  }
}

// A field that owners were shown, and nobody else.
void note_owners(Study& study, StatePart& group) {
  std::set<std::string> own;
  std::set<std::string> others;
  for (const RecordedMessage& message : study.recording.messages) {
    const auto source = group.sources.find(message.kind);
    if (message.sent || source == group.sources.end() || study.player(message) == none) continue;
    for_each_entity(group, study.find(message, source->second.pointer),
                    [&](const std::string& id, const json::value& entity) {
                      const json::value* owner = find_at(entity, group.owner);
                      // An owner may be a player who was not recorded.
                      group.owners[id] = owner == nullptr || is_blank(*owner)
                                             ? max_players
                                             : study.names.try_emplace(text_of(*owner), max_players).first->second;
                      for (const auto& [key, field] : entity.get_object()) {
                        if (!is_blank(field))
                          (group.owners[id] == study.player(message) ? own : others).insert(child_pointer("", key));
                      }
                    });
  }
  if (!others.empty()) std::ranges::set_difference(own, others, std::back_inserter(group.private_fields));
}

void find_phase(Study& study) {
  std::map<std::string, std::set<std::string>> words;
  study.phase_pointer = find_in_views(study, [&](const std::string& pointer, const json::value& node) {
    const std::string name = name_at(pointer);
    if ((!node.is_string() && !node.is_int64()) || any_item(pointer) != pointer || !names_a_phase(name) ||
        (top_field(pointer) != name && !names_a_room(top_field(pointer))))
      return false;
    words[pointer].insert(text_of(node));
    study.phases_are_numbers = node.is_int64();
    return words[pointer].size() > 1;
  });
  if (study.phase_pointer.empty()) return;
  for (const auto& [kind, source] : study.parts[index_by_name(study.parts, top_field(study.phase_pointer))].sources)
    study.room_kinds.insert(kind);
  const auto phase_in = [&](const RecordedView& view) {
    const json::value* phase = in_view(study, view, study.phase_pointer);
    return phase == nullptr || is_blank(*phase) ? "" : text_of(*phase);
  };
  for (RecordedMove& move : study.moves) {
    move.phase = phase_in(move.before);
    move.next_phase = phase_in(move.after);
  }
}

}  // namespace

void for_each_entity(const StatePart& group, const json::value* collection,
                     const std::function<void(const std::string&, const json::value&)>& visit) {
  const auto take = [&](std::string_view key, const json::value& entity) {
    const json::value* id = find_at(entity, "/id");
    if (entity.is_object() && (group.id == "key" || id != nullptr))
      visit(group.id == "key" ? std::string(key) : text_of(*id), entity);
  };
  if (const auto* items = collection == nullptr ? nullptr : collection->if_array()) {
    for (const json::value& item : *items) take("", item);
  } else if (const auto* members = collection == nullptr ? nullptr : collection->if_object()) {
    for (const auto& [key, member] : *members) take(key, member);
  }
}

const json::value* in_view(const Study& study, const RecordedView& view, std::string_view pointer) {
  const std::string name = top_field(pointer);
  const int index = index_by_name(study.parts, name);
  return index == none || view[index] == nullptr ? nullptr : find_at(*view[index], pointer.substr(name.size() + 1));
}

std::string find_in_views(const Study& study, const std::function<bool(const std::string&, const json::value&)>& fits) {
  std::string found;
  std::set<const json::value*> seen{nullptr};
  for (const RecordedMove& move : study.moves) {
    for (std::size_t index = 0; index < study.parts.size() && found.empty(); ++index) {
      if (study.parts[index].type == StatePart::Type::group || !seen.insert(move.after[index]).second) continue;
      walk(*move.after[index], '/' + study.parts[index].name, [&](const std::string& pointer, const json::value& node) {
        if (found.empty() && fits(pointer, node)) found = pointer;
      });
    }
  }
  return found;
}

void follow_state(Study& study) {
  std::vector<RecordedView> views(study.first_connections.size(), RecordedView(study.parts.size()));
  study.first_views = views;
  RecordedMove* last = nullptr;
  for (auto next = study.moves.begin(); const RecordedMessage& message : study.recording.messages) {
    if (study.player(message) == none) continue;
    RecordedView& view = views[study.player(message)];
    if (next != study.moves.end() && next->sent == &message) {
      last = &*next++;
      last->before = last->after = view;
      last->rivals_gains.resize(study.parts.size());
    }
    if (message.sent) continue;
    const RecordedView was = view;
    fold(study, message, view);
    const bool is_effect = last != nullptr && study.cause(&message) == last;
    if (is_effect && last->player == study.player(message)) last->after = view;
    for (std::size_t index = 0; index < view.size(); ++index) {
      const json::value*& first = study.first_views[study.player(message)][index];
      if (first == nullptr && !is_effect) first = view[index];
      if (is_effect && last->player != study.player(message) && was[index] != nullptr && view[index] != nullptr)
        last->rivals_gains[index] += number_of(*view[index]).value_or(0) - number_of(*was[index]).value_or(0);
    }
  }
  for (StatePart& part : study.parts) {
    if (part.type == StatePart::Type::group) note_owners(study, part);
  }
  find_phase(study);
}

}  // namespace foulplay
