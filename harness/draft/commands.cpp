// [commands]: which there are, what must come first, who may send each and when, and what shows that it worked.
#include <fmt/format.h>

#include "harness/draft/study.hpp"
#include "harness/model/scenario.hpp"
#include "harness/model/toml_text.hpp"

namespace foulplay {
namespace {

// The places in a view that hold the word, or have something under it as a key.
std::set<std::string> mentions(const RecordedView& view, const json::value& word) {
  std::set<std::string> places;
  for (std::size_t index = 0; index < view.size(); ++index) {
    if (view[index] == nullptr) continue;
    walk(*view[index], '/' + std::to_string(index), [&](const std::string& pointer, const json::value& node) {
      if (node == word || (!is_blank(node) && pointer.ends_with('/' + text_of(word)))) places.insert(any_item(pointer));
    });
  }
  return places;
}

// The sender's earlier move that brought something which this one names, and which a fresh match lacks.
const RecordedMove* prerequisite_of(const Study& study, const RecordedMove& move) {
  constexpr std::ptrdiff_t furthest_back = 200;
  int words_left = 8;
  const RecordedMove* found = nullptr;
  for_each_leaf(move.sent->body, [&](const std::string& pointer, const json::value& word) {
    if (found != nullptr || !is_word(word) || identifier_key(pointer, word) || move.sent->tag.contains(pointer) ||
        study.names.contains(text_of(word)) || words_left == 0)
      return;
    --words_left;
    const std::set<std::string> places = mentions(move.before, word);
    const auto has_it = [&](const RecordedView& view) {
      return std::ranges::any_of(mentions(view, word),
                                 [&](const std::string& place) { return places.contains(place); });
    };
    if (places.empty() || has_it(study.first_views[move.player])) return;
    for (const RecordedMove* earlier = &move;
         found == nullptr && earlier != study.moves.data() && &move - earlier < furthest_back;) {
      --earlier;
      if (earlier->player == move.player && earlier->kind() != move.kind() && earlier->after != earlier->before &&
          !has_it(earlier->before) && has_it(earlier->after))
        found = earlier;
    }
  });
  return found;
}

// Of the early uses, the fullest that needs nothing done first.
const RecordedMove* model_among(const Study& study, std::span<const RecordedMove* const> uses) {
  constexpr std::size_t early = 12;
  for (const RecordedMove* scripted : {study.create, study.join, study.start}) {
    if (std::ranges::count(uses, scripted) > 0) return scripted;
  }
  return std::ranges::min(uses.first(std::min(early, uses.size())), {}, [&](const RecordedMove* use) {
    int members = 0;
    walk(use->sent->body, "",
         [&](const std::string& pointer, const json::value&) { members += any_item(pointer) == pointer ? 1 : 0; });
    return std::pair(prerequisite_of(study, *use) != nullptr, -members);
  });
}

void draft_setup(Study& study, DraftedCommand& command) {
  constexpr std::size_t longest = 4;
  json::array setup;
  for (const RecordedMove* use = command.model;
       setup.size() < longest && (use = prerequisite_of(study, *use)) != nullptr;) {
    const DraftedCommand* earlier = study.command(use->kind());
    if (earlier == nullptr || use == study.create || use == study.join || use == study.start) break;
    setup.insert(setup.begin(), earlier->call(*use));
  }
  if (!setup.empty() && !command.has_setup) command.rest.set("setup", setup);
}

void draft_standing(const Study& study, DraftedCommand& command) {
  const auto all_uses = [&](const auto& test) { return std::ranges::all_of(command.uses, test); };
  if (!study.has_rooms() || !all_uses([](const RecordedMove* use) { return use->in_room; })) return;
  std::set<std::string> phases;
  for (const RecordedMove* use : command.uses) {
    if (study.phases.contains(use->phase)) phases.insert(study.phases.at(use->phase));
  }
  // What two players do between themselves while they wait, such as a trade, seldom needs the room.
  const bool is_aside = study.join != nullptr && !study.reaches_the_room(*command.model) &&
                        command.model != study.start &&
                        (hints_at(command.name, {"chat", "say", "whisper"}) ? command.slot_with("seat") != nullptr
                                                                            : phases == std::set<std::string>{"lobby"});
  if (is_aside && !hints_at(command.name, {"leave", "ready", "kick"})) return;
  const bool is_the_hosts = all_uses([&](const RecordedMove* use) { return use->player == study.host(); }) &&
                            (study.reaches_the_room(*command.model) || command.model == study.start) &&
                            !hints_at(command.name, {"leave", "ready", "name"}) && study.first_connections.size() > 1;
  const bool is_any_time = hints_at(command.name, {"leave", "chat", "say", "kick"}) || phases.size() != 1;
  if (is_the_hosts) {
    command.rest.guess("by", "host", "nobody else sent it");
  } else if (is_any_time) {
    command.rest.guess("by", "member", "it was sent only from within the room");
  }
  if (!is_any_time) command.rest.guess("during", json::string(*phases.begin()), "it was sent in no other phase");
}

// The message in which another player was shown the text of this use.
const RecordedMessage* relay_of(const Study& study, const RecordedMove& use, const DraftedSlot& slot) {
  const json::value* text = find_at(use.sent->body, slot.pointer);
  const RecordedMessage* found = nullptr;
  for (const RecordedMessage* effect : use.effects) {
    for_each_leaf(effect->body, [&](const std::string& /*pointer*/, const json::value& node) {
      if (text != nullptr && node == *text && study.player(*effect) != use.player && !effect->tag.empty())
        found = effect;
    });
  }
  return found;
}

// Returns whether it is talk.
bool draft_talk(const Study& study, DraftedCommand& command) {
  const DraftedSlot* text = command.slot_with("text");
  const RecordedMessage* relay = text == nullptr ? nullptr : relay_of(study, *command.model, *text);
  if (relay == nullptr || !hints_at(command.name, {"chat", "say", "talk", "whisper", "message", "tell"})) return false;
  json::object pattern = relay->tag;
  for_each_leaf(relay->body, [&](const std::string& pointer, const json::value& node) {
    if (study.me && node.is_string() && text_of(node) == study.last_names[command.model->player] &&
        any_item(pointer) == pointer)
      pattern[pointer] = "${me}";
  });
  const bool stays_in = study.has_rooms() && std::ranges::all_of(command.uses, &RecordedMove::in_room);
  command.rest.guess("announced", pattern);
  command.rest.guess("heard_by", command.slot_with("seat") != nullptr ? "named" : stays_in ? "room" : "anyone");
  command.rest.guess("rate", json::object{{"per_second", 5}, {"burst", 10}}, "more than anybody types");
  return true;
}

// A kind of message that its sender got nearly every time, as a foul may be ignored; or else one of a few.
std::optional<json::object> usual_answer(const DraftedCommand& command) {
  std::map<std::string, std::size_t> counts;
  std::vector<const RecordedMessage*> firsts;
  for (const RecordedMove* use : command.uses) {
    std::set<std::string> kinds;
    for (const RecordedMessage* effect : use->effects) {
      if (effect->connection != use->sent->connection || effect->tag.empty() || !kinds.insert(effect->kind).second)
        continue;
      ++counts[effect->kind];
      if (kinds.size() == 1) firsts.push_back(effect);
    }
  }
  for (const RecordedMessage* effect : command.model->effects) {
    if (effect->connection == command.model->sent->connection && !effect->tag.empty() &&
        counts[effect->kind] * 4 >= command.uses.size() * 3 + 1)
      return effect->tag;
  }
  if (firsts.size() != command.uses.size()) return std::nullopt;
  json::object pattern = firsts.front()->tag;
  std::set<std::string> kinds;
  for (const RecordedMessage* first : firsts) {
    if (first->tag.size() > 1 || !first->tag.begin()->value().is_string()) return std::nullopt;
    kinds.insert(first->kind);
  }
  pattern.begin()->value() = one_or_more({kinds.begin(), kinds.end()});
  return kinds.size() <= 3 ? std::optional(pattern) : std::nullopt;
}

void draft_evidence(const Study& study, DraftedCommand& command) {
  const bool is_acked =
      std::ranges::any_of(command.uses, [](const RecordedMove* use) { return use->reply != nullptr; });
  if (study.numbered && !is_acked) command.rest.set("ack", false);
  if (draft_talk(study, command) || (study.numbered && is_acked) || command.moves_its_sender) return;
  if (const auto answer = usual_answer(command)) {
    command.rest.guess("accepted", *answer);
  } else {
    command.rest.guess("evidence", "none", "no one kind of message followed it");
  }
}

}  // namespace

void find_commands(Study& study) {
  constexpr std::size_t most_commands = 100;
  std::map<std::string, std::size_t> places;
  std::set<std::string> names;
  for (const RecordedMove& move : study.moves) {
    if (move.refused || (places.size() == most_commands && !places.contains(move.kind()))) continue;
    const auto [place, is_new] = places.try_emplace(move.kind(), study.commands.size());
    if (is_new) {
      std::string name = move.kind().empty() ? "command" : move.kind();
      while (!names.insert(name).second) name += '_';
      study.commands.emplace_back().name = name;
    }
    study.commands[place->second].uses.push_back(&move);
  }
  for (DraftedCommand& command : study.commands) command.model = model_among(study, command.uses);
  for (DraftedCommand& command : study.commands) draft_slots(study, command);
}

void draft_commands(Study& study) {
  for (DraftedCommand& command : study.commands) {
    draft_standing(study, command);
    draft_setup(study, command);
    draft_evidence(study, command);
    DraftTable table("[commands." + toml_key(command.name) + ']');
    table.set("send", json::string(command.send));
    for (const DraftedSlot& slot : command.slots) table.set("slots." + slot.name, slot.declaration);
    if (!command.slots.empty()) command.rest.guessed.insert(command.rest.guessed.begin(), "slots");
    study.sections += table.text() + command.rest.set("weight", command.uses.size()).text();
  }
  std::set<std::string> refused;
  for (const RecordedMove& move : study.moves) {
    if (move.refused && study.command(move.kind()) == nullptr) refused.insert(move.kind());
  }
  if (!refused.empty())
    study.sections += fmt::format("\n# Left out, as every use was refused: {}\n", fmt::join(refused, ", "));
}

}  // namespace foulplay
