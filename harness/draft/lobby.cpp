// [roles], [phases], [room], [[lobby]] and [[play]].
#include <ranges>

#include "harness/draft/study.hpp"
#include "harness/model/profile.hpp"
#include "harness/model/toml_text.hpp"

namespace foulplay {
namespace {

bool means_leaving(const RecordedMove& move) { return hints_at(move.kind(), {"leave", "exit", "quit"}); }
bool means_kicking(const RecordedMove& move) {
  return hints_at(move.kind(), {"kick", "ban", "boot"}) ||
         (hints_at(move.kind(), {"remove"}) && hints_at(move.kind(), {"player", "member", "user"}));
}

// One player's command brought an id that another player's then sent, by a name that sounds like a room's.
void find_room_commands(Study& study) {
  for (const RecordedMove& move : study.moves) {
    for_each_leaf(move.sent->body, [&](const std::string& pointer, const json::value& value) {
      const Trail* trail = study.trail(pointer, value);
      const RecordedMove* maker = trail == nullptr || !trail->origin ? nullptr : study.cause(trail->origin->message);
      if (study.join != nullptr || move.refused || maker == nullptr || maker->player == move.player ||
          !hints_at(move.kind() + pointer + ' ' + maker->kind(), {"room", "lobby", "match", "game", "table"}))
        return;
      study.create = maker;
      study.join = &move;
      study.room_pointer = trail->origin->pointer;
      study.variables[*identifier_key(pointer, value)] = "room";
    });
  }
}

void name_phases(Study& study) {
  std::set<std::string> before;
  for (const RecordedMove& move : study.moves) {
    if (move.phase.empty() || (study.join != nullptr && &move < study.create)) continue;
    if (study.start == nullptr) before.insert(move.phase);
    if (study.start == nullptr && !move.refused && !before.contains(move.next_phase) && !move.next_phase.empty() &&
        hints_at(move.kind(), {"start", "begin", "launch", "deal"}))
      study.start = &move;
  }
  // Where all say that they are ready, the last of them starts the game.
  for (const RecordedMove& move : study.moves) {
    if (study.start == nullptr && !move.refused && !move.phase.empty() && !move.next_phase.empty() &&
        move.phase != move.next_phase && hints_at(move.kind(), {"ready", "join"}) && &move != study.create) {
      study.start = &move;
      before = {move.phase};
    }
    if (study.start == nullptr && study.phase_pointer.empty() && !move.refused && hints_at(move.kind(), {"start"}))
      study.start = &move;
  }
  for (const RecordedMove& move : study.moves | std::views::reverse) {
    if (study.start == nullptr && study.phase_pointer.empty() && !move.refused && hints_at(move.kind(), {"ready"}))
      study.start = &move;
  }
  if (study.start == nullptr || study.phase_pointer.empty()) return;
  for (const std::string& phase : before) study.phases[phase] = "lobby";
  for (const RecordedMove& move : study.moves) {
    if (&move < study.start || move.next_phase.empty()) continue;
    const bool ends_it =
        study.finish == nullptr && !move.refused && hints_at(move.kind(), {"end", "finish", "stop", "resign"});
    if (study.phases.try_emplace(move.next_phase, ends_it ? "over" : "playing").second && ends_it) study.finish = &move;
  }
}

// What all the guests did between coming and the start, which the room was told of.
std::vector<const RecordedMove*> preparations(const Study& study, const std::set<int>& present) {
  std::map<std::string, std::map<int, const RecordedMove*>> senders;
  for (const RecordedMove& move : study.moves) {
    if (&move <= study.start && move.in_room && !move.refused &&
        (study.reaches_the_room(move) || hints_at(move.kind(), {"ready"})) && !means_leaving(move))
      senders[move.kind()][move.player] = &move;
  }
  std::vector<const RecordedMove*> steps;
  for (const auto& [kind, uses] : senders) {
    const bool by_all =
        std::ranges::all_of(present, [&](int player) { return player == study.host() || uses.contains(player); });
    const RecordedMove* use = uses.contains(study.host()) ? uses.at(study.host()) : uses.begin()->second;
    if (by_all && present.size() > 1) steps.push_back(use);
  }
  std::ranges::sort(steps);
  return steps;
}

// The host's uses of what every player did again and again before the start and never after, such as placing pieces.
json::array laying_out(Study& study, const std::set<int>& present) {
  constexpr std::size_t longest = 60;
  json::array calls;
  for (const DraftedCommand& command : study.commands) {
    const auto uses_by = [&](int player) { return std::ranges::count(command.uses, player, &RecordedMove::player); };
    if (command.uses.back() > study.start || !command.model->in_room ||
        !std::ranges::all_of(command.slots, &DraftedSlot::is_plain) || !hints_at(study.start->kind(), {"ready"}) ||
        std::ranges::any_of(present, [&](int player) { return uses_by(player) < 3; }))
      continue;
    for (const RecordedMove* use : command.uses) {
      if (use->player == study.host() && calls.size() < longest) calls.push_back(command.call(*use));
    }
  }
  return calls;
}

void draft_script(Study& study) {
  const auto add = [&](const char* header, const RecordedMove* use, std::string_view role) {
    DraftTable step(header);
    if (const DraftedCommand* command = use == nullptr ? nullptr : study.command(use->kind())) {
      if (!role.empty()) step.set("by", json::string(role));
      step.set("call", command->call(*use));
      if (use == study.create) step.set("capture.room", json::string(study.room_pointer));
      study.guessed(header == std::string_view("[[play]]") ? "play" : "lobby");
    }
    study.sections += step.text();
  };
  add("[[lobby]]", study.create, "host");
  add("[[lobby]]", study.join, "guest");
  if (study.start == nullptr) return;
  std::set<int> present{study.start->player};
  for (const RecordedMessage* effect : study.start->effects) present.insert(study.player(*effect));
  if (present.size() > 2) study.top.set("players", present.size(), "so many were there at the start");
  if (const json::array calls = laying_out(study, present); !calls.empty())
    study.sections += DraftTable("[[lobby]]").list("call", calls).text();
  const std::vector<const RecordedMove*> steps = preparations(study, present);
  for (const RecordedMove* step : steps) add("[[lobby]]", step, step->player == study.host() ? "" : "guest");
  const auto is_the_start = [&](const RecordedMove* step) { return step->kind() == study.start->kind(); };
  if (study.start != study.join && std::ranges::none_of(steps, is_the_start)) add("[[lobby]]", study.start, "host");
  add("[[play]]", study.finish, "host");
}

void draft_room(Study& study, const std::string& host_pointer) {
  DraftTable room("[room]");
  for (const auto& [key, use] : {std::pair("create", study.create), {"join", study.join}}) {
    if (const DraftedCommand* command = use == nullptr ? nullptr : study.command(use->kind()))
      room.set(key, json::string(command->name));
  }
  const auto first_that = [&](const auto& test) { return std::ranges::find_if(study.commands, test); };
  const auto leave = first_that([](const DraftedCommand& each) { return means_leaving(*each.model); });
  const auto kick = first_that([](const DraftedCommand& each) {
    return means_kicking(*each.model) &&
           std::ranges::count_if(each.slots, [](const DraftedSlot& slot) { return slot.has("seat"); }) == 1;
  });
  if (leave != study.commands.end()) room.set("leave", json::string(leave->name));
  if (kick != study.commands.end()) room.set("kick", json::string(kick->name));
  if (study.has_password) room.set("password", "foulplay");
  if (study.join != nullptr && !study.phases.empty()) room.set("open", "lobby", "nobody came later");
  const std::string roster = any_item(find_in_views(study, [&](const std::string& pointer, const json::value& node) {
    return any_item(pointer) != pointer && hints_at(pointer, {"member", "player", "user", "people", "seat"}) &&
           node.is_string() && study.names.contains(text_of(node)) &&
           top_field(pointer) == top_field(study.phase_pointer);
  }));
  if (!roster.empty()) {
    room.set("roster", json::string(roster)).set("drop", "1s", "a usual rule: one who drops is soon out");
    if (!host_pointer.empty()) room.set("host", json::string(host_pointer));
  }
  if (!room.text().empty()) study.guessed("room");
  study.sections += room.text();
}

}  // namespace

void find_lobby(Study& study) {
  find_room_commands(study);
  std::set<int> inside;
  for (RecordedMove& move : study.moves) {
    move.in_room = study.join == nullptr || inside.contains(move.player);
    if (move.refused || study.join == nullptr) continue;
    if (move.kind() == study.create->kind() || move.kind() == study.join->kind()) inside.insert(move.player);
    if (means_leaving(move)) inside.erase(move.player);
  }
  name_phases(study);
}

void draft_lobby(Study& study) {
  if (!study.has_rooms()) return;
  const std::string host_pointer = find_in_views(study, [&](const std::string& pointer, const json::value& node) {
    return any_item(pointer) == pointer &&
           hints_at(name_at(pointer), {"host", "owner", "leader", "admin", "moderator", "creator"}) &&
           node.is_primitive() && text_of(node) == study.last_names[study.host()];
  });
  DraftTable roles("[roles]");
  if (host_pointer.empty()) {
    roles.set("host", 1).set("guest", "rest");
  } else {
    const json::object others{{host_pointer, json::object{{"not", "${me}"}}},
                              {'/' + top_field(host_pointer), json::object{{"exists", true}}}};
    roles.set("host", json::object{{"count", 1}, {"when", json::object{{host_pointer, "${me}"}}}});
    roles.set("guest", json::object{{"count", "rest"}, {"when", others}});
  }
  study.guessed("roles");
  DraftTable phases("[phases]");
  for (const std::string name : {"lobby", "playing", "over"}) {
    std::vector<std::string> words;
    for (const auto& [word, phase] : study.phases) {
      if (phase == name) words.push_back(word);
    }
    if (words.empty()) continue;
    json::array values;
    for (const std::string& word : words)
      values.push_back(study.phases_are_numbers ? read_json(word).value_or(0) : json::value(word));
    phases.set(name, json::object{{study.phase_pointer, values.size() == 1 ? values.front() : json::value(values)}});
    study.guessed("phases");
  }
  study.sections += roles.text() + phases.text();
  draft_room(study, host_pointer);
  draft_script(study);
}

}  // namespace foulplay
