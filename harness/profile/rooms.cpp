#include <fmt/ranges.h>

#include "harness/profile/sections.hpp"

namespace foulplay {

// [roles], [phases], [room], [[lobby]] and [[play]].

namespace {

// Each has a bit in a word.
constexpr std::size_t most_names = 30;

Role read_role(const std::string& name, const Node& node) {
  if (name == "member" || std::ranges::count(outsider_names, name) > 0) node.fail("this name is taken");
  Role role{name};
  const auto read_count = [&](const Node& count) {
    role.count = count.is_text() && count.choice({"rest"}) == 0 ? Role::rest : count.integer(1, max_players);
  };
  if (!node.is_table()) {
    read_count(node);
    return role;
  }
  const Section table = node.table({"count", "when", "set"});
  if (const auto count = table.find("count")) read_count(*count);
  if (const auto when = table.find("when")) role.when = when->pattern_with({"me"});
  if (role.count == 0 && (!role.when || table.find("set")))
    node.fail("a role needs a `count`, or else a `when` and no `set`");
  for (const auto& [variable, value] : table.members_at("set")) role.variables[variable] = value.to_json();
  return role;
}

Phase read_phase(const std::string& name, const Node& node) {
  Phase phase{name};
  for (const auto& [key, member] : node.members()) {
    if (key == "alone") {
      phase.alone = member.flag();
    } else {
      phase.when.clauses.push_back(member.clause(key));
    }
  }
  return phase;
}

// A pattern over a view begins with the name of one of its parts.
void check_view_pattern(const Node& node, const StateFormat& state) {
  std::vector<std::string> parts;
  for (const auto* names : {&state.balances, &state.values}) {
    for (const Named& named : *names) parts.push_back('/' + named.name);
  }
  for (const Group& group : state.groups) parts.push_back("/my/" + group.name);
  for (const auto& [pointer, wanted] : node.members()) {
    const auto begins_it = [&](const std::string& part) { return (pointer + '/').starts_with(part + '/'); };
    if (pointer != "alone" && std::ranges::none_of(parts, begins_it))
      wanted.fail(parts.empty() ? "this is read from the view, so it needs [state]"
                                : fmt::format("a pointer into the view begins with one of {}", fmt::join(parts, ", ")));
  }
}

ScriptStep read_script_step(const Node& node, Fields variables, const Profile& profile) {
  const Section table = node.table({"by", "call", "capture", "until", "once", "secret"});
  ScriptStep step{.name = "the step at " + table.place(), .captures = read_captures(table, variables)};
  if (const auto until = table.find("until")) step.until = read_phases(*until, profile);
  table.read("once", step.once, &Node::flag);
  for (const Node& call : step.until != 0 ? table.items_at("call") : table.at("call").items()) {
    Cue& cue = step.cues.emplace_back(read_cue(call, profile, false));
    if (const auto by = table.find("by"); by && cue.by == 0) cue.by = read_roles(*by, profile);
    if (cue.by == 0) cue.by = profile.commands[profile.command_index(cue.call.command)].by;
  }
  return step;
}

void read_room(const Node& node, Profile& profile) {
  const Section table = node.table({"create", "join", "leave", "kick", "most", "open", "password", "bans", "roster",
                                    "host", "drop", "lingers", "closes"});
  RoomRules& room = *profile.room;
  for (const auto& [key, command] :
       {std::pair("create", &room.create), {"join", &room.join}, {"leave", &room.leave}, {"kick", &room.kick}}) {
    if (const auto name = table.find(key)) *command = name->reference(profile.commands, "command");
  }
  if (room.kick != none && std::ranges::count(profile.commands[room.kick].slots, Slot::Type::seat, &Slot::type) != 1)
    table.at("kick").fail("this command needs one `seat` slot, for the player who goes");
  for (const int command : {room.leave, room.kick}) {
    if (command != none && profile.commands[command].by == 0) profile.commands[command].by = member_role;
  }
  if (const auto most = table.find("most")) room.most = most->integer(1, max_players);
  if (const auto open = table.find("open")) room.open = read_phases(*open, profile);
  if (const auto roster = table.find("roster")) room.roster = read_view_pointer(*roster, profile);
  if (const auto host = table.find("host")) room.host = read_view_pointer(*host, profile);
  table.read("drop", room.drop_ms, &Node::duration_ms);
  table.read("lingers", room.lingers, &Node::flag);
  if (room.lingers && (!room.drop_ms || room.roster.empty()))
    table.at("lingers").fail("this needs `drop` and `roster`");
  table.read("closes", room.closes, &Node::flag);
  if (room.closes && room.join == none) table.at("closes").fail("this needs `join`");
  if (!room.host.empty() && room.roster.empty()) table.at("host").fail("this needs `roster`");
  table.read("bans", room.bans, &Node::flag);
  if (room.bans && (room.kick == none || room.join == none)) table.at("bans").fail("this needs `kick` and `join`");
}

}  // namespace

Roles read_roles(const Node& node, const Profile& profile) {
  Roles roles = 0;
  for (const Node& name : node.items())
    roles |= name.text() == "member" ? member_role : bit(name.reference(profile.roles, "role in [roles]"));
  if (roles == 0) node.fail("expected at least one role");
  return roles;
}

Phases read_phases(const Node& node, const Profile& profile) {
  Phases phases = 0;
  for (const Node& name : node.items()) phases |= bit(name.reference(profile.phases, "phase in [phases]"));
  if (phases == 0) node.fail("expected at least one phase");
  return phases;
}

void read_cast(const Section& root, Profile& profile) {
  int cast = 0;
  for (const auto& [name, node] : root.members_at("roles")) {
    const Role role = read_role(name, node);
    if (role.count != 0 && std::ranges::count(profile.roles, Role::rest, &Role::count) > 0)
      node.fail("the role that takes the rest comes after those with a count");
    cast += std::abs(role.count);
    if (cast > max_players) node.fail(fmt::format("a room has at most {} seats", max_players));
    if (profile.roles.size() == most_names) node.fail(fmt::format("more than {} roles", most_names));
    profile.roles.push_back(role);
  }
  for (const auto& [name, node] : root.members_at("phases")) {
    if (profile.phases.size() == most_names) node.fail(fmt::format("more than {} phases", most_names));
    profile.phases.push_back(read_phase(name, node));
  }
  profile.players = std::max(cast, 2);
  if (const auto players = root.find("players")) profile.players = players->integer(profile.players, max_players);
  if (const auto room = root.find("room")) {
    room->members();
    Section(*room).read("password", profile.room.emplace().password, &Node::text);
  }
}

void declare_script_captures(const Section& root, Fields& variables, Profile& profile) {
  for (const std::string_view key : {"lobby", "play"}) {
    for (const Node& step : root.items_at(key)) {
      const Section table = step.table({"by", "call", "capture", "until", "once", "secret"});
      std::vector<Named> captures;
      for (const auto& [name, pointer] : read_captures(table, variables)) captures.push_back({name});
      read_late_secrets(table, captures, profile);
      for (const Named& capture : captures) {
        if (capture.name != "me" && !profile.secrets.contains(capture.name)) profile.shared.insert(capture.name);
      }
    }
  }
}

void read_rooms(const Section& root, const Fields& variables, Profile& profile) {
  for (const auto& [name, role] : root.members_at("roles")) {
    if (const auto when = role.is_table() ? Section(role).find("when") : std::nullopt)
      check_view_pattern(*when, profile.state);
  }
  for (const auto& [name, phase] : root.members_at("phases")) check_view_pattern(phase, profile.state);
  if (const auto room = root.find("room")) read_room(*room, profile);
  for (const Node& step : root.items_at("lobby")) profile.script.push_back(read_script_step(step, variables, profile));
  profile.lobby_steps = profile.script.size();
  for (const Node& step : root.items_at("play")) profile.script.push_back(read_script_step(step, variables, profile));
}

}  // namespace foulplay
