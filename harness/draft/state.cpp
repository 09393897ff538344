// [state].
#include <fmt/format.h>

#include "harness/draft/study.hpp"
#include "harness/model/toml_text.hpp"

namespace foulplay {
namespace {

using PartType = StatePart::Type;

struct EventDraft {
  const RecordedMessage* sample = nullptr;
  std::map<std::string, json::object> verbs;
  std::vector<std::string> clears;
};

std::map<std::string, EventDraft> events_of(const Study& study) {
  std::map<std::string, EventDraft> events;
  const auto event_like = [&](const RecordedMessage* sample) -> EventDraft& {
    return events.try_emplace(sample->kind, EventDraft{sample}).first->second;
  };
  for (const StatePart& part : study.parts) {
    for (const auto& [kind, source] : part.sources)
      event_like(source.sample).verbs[part.type == PartType::group ? "replace" : "set"][part.name] = source.pointer;
    for (const auto& [kind, sample] : part.cleared_by) event_like(sample).clears.push_back(part.name);
  }
  for (const auto& [kind, captures] : study.captures) event_like(captures.first).verbs["capture"] = captures.second;
  if (study.captures_me_late) event_like(study.me->message).verbs["capture"]["me"] = study.me->pointer;
  return events;
}

json::object group_declaration(const StatePart& group, bool evented) {
  json::object declaration;
  if (!evented) declaration["at"] = group.sources.begin()->second.pointer;
  declaration["id"] = group.id;
  declaration["owner"] = group.owner;
  if (!group.private_fields.empty()) declaration["private"] = one_or_more(group.private_fields);
  return declaration;
}

void declare_parts(Study& study, DraftTable& table, bool evented) {
  std::vector<std::string> private_names;
  for (const auto& [key, type] : {std::pair("balances", PartType::balance), {"values", PartType::value}}) {
    json::array names;
    json::object pointers;
    for (const StatePart& part : study.parts) {
      if (part.type != type) continue;
      names.emplace_back(part.name);
      pointers[part.name] = part.sources.begin()->second.pointer;
      if (part.is_private) private_names.push_back(part.name);
    }
    if (!names.empty()) table.set(key, evented ? json::value(names) : json::value(pointers));
  }
  if (!private_names.empty()) {
    table.set("private", one_or_more(private_names), "no two players were sent the same at once");
    study.guessed("state.private");
  }
  for (const StatePart& part : study.parts) {
    if (part.type == PartType::group) table.set("entities." + part.name, group_declaration(part, evented));
  }
}

// With no state to read, the events that commands bring to all are kept as a log, so that a change can be seen.
void draft_log(Study& study, std::map<std::string, EventDraft>& events) {
  for (const RecordedMove& move : study.moves) {
    for (const RecordedMessage* effect : move.effects) {
      if (!move.refused && !effect->tag.empty() && study.player(*effect) != move.player && events.size() < 16)
        events.try_emplace(effect->kind, EventDraft{effect}).first->second.verbs["append"]["log"] = "";
    }
  }
}

std::string events_as_text(const Study& study, const std::map<std::string, EventDraft>& events) {
  std::string text;
  for (const auto& [kind, event] : events) {
    DraftTable rule("[[state.on]]");
    rule.set("when", event.sample->tag);
    std::vector<std::string> clears = event.clears;
    // A new connection knows nothing of the room that the last one was in.
    for (const StatePart& part : study.parts) {
      const bool begins =
          std::ranges::any_of(study.greetings[0], [&](const auto* each) { return each < event.sample; }) &&
          event.sample < study.moves.front().sent && event.sample->connection == 0;
      if (begins && !part.cleared_by.empty() && !part.sources.contains(kind)) clears.push_back(part.name);
    }
    if (!clears.empty()) rule.set("clear", one_or_more(clears));
    for (const auto& [verb, members] : event.verbs) rule.set(verb, members);
    text += rule.text();
  }
  return text;
}

}  // namespace

void draft_state(Study& study) {
  std::map<std::string, EventDraft> events = events_of(study);
  DraftTable table("[state]");
  if (study.parts.empty()) draft_log(study, events);
  if (events.empty()) {
    study.sections += "\n# No state was recognised. Without [state], commands are judged by their replies alone.\n";
    return;
  }
  study.guessed("state");
  const EventDraft& first = events.begin()->second;
  const bool evented = events.size() > 1 || study.parts.empty();
  if (!evented) table.set("when", first.sample->tag);
  if (!evented && first.verbs.contains("capture")) table.set("capture", first.verbs.at("capture"));
  for (const char* name : {"gone", "removed", "deleted"}) {
    if (const std::string pointer = child_pointer("", name);
        !evented && find_at(first.sample->body, pointer) != nullptr) {
      table.set("gone", json::string(pointer), "state messages are deltas");
      break;
    }
  }
  if (study.parts.empty())
    table.set("values", "log", "no state was recognised, so this keeps the events that all are sent");
  declare_parts(study, table, evented);
  study.sections += table.text() + (evented ? events_as_text(study, events) : "");
}

}  // namespace foulplay
