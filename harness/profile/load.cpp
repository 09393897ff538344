#include "harness/profile/load.hpp"

#include <fmt/format.h>

#include "harness/model/files.hpp"
#include "harness/profile/document.hpp"
#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

void read_envelope(const Node& node, Fields variables, Profile& profile) {
  variables.insert("commands");
  read_template(node, variables);
  const json::value shape = node.shape();
  int lists = 0;
  walk(shape, "", [&](const std::string& pointer, const json::value& each) {
    if (!each.is_array() || each.get_array().size() != 1 || hole_name(each.get_array()[0]) != "commands") return;
    profile.batch_pointer = pointer;
    ++lists;
  });
  if (lists != 1) node.fail("it needs exactly one [${commands}]");
  profile.envelope = shape;
}

void read_message(const Node& node, Fields variables, Profile& profile) {
  const Section table = node.table({"envelope", "optional", "seq", "ping", "logout"});
  if (const auto envelope = table.find("envelope")) read_envelope(*envelope, variables, profile);
  for (const Node& member : table.items_at("optional")) profile.optional_members.insert(member.pointer());
  table.read("seq", profile.seq, &Node::range);
  if (const auto logout = table.find("logout")) profile.logout = read_utterance(*logout, variables);
  if (const auto ping = table.find("ping")) {
    variables.insert("n");
    read_template(*ping, variables);
    profile.ping = ping->shape();
  }
}

void read_sync(const Section& root, const Fields& variables, Profile& profile) {
  // Nothing orders a pong after the state that a command causes, so without a command the state is given time.
  constexpr int default_quiet_ms = 200;
  int quiet_ms = default_quiet_ms;
  if (const auto node = root.find("sync")) {
    const Section table = node->table({"call", "send", "await", "quiet", "get", "headers"});
    if (table.find("get") || table.find("headers")) {
      if (!profile.state.declared()) table.fail("what `get` fetches is read as a message, so this needs [state]");
      profile.fetch = read_fetch(table, variables);
    }
    if (table.find("send") || table.find("await")) {
      profile.query = {read_utterance(table.at("send"), variables), read_expectation(table.at("await"))};
      quiet_ms = 0;
    }
    if (const auto call = table.find("call")) {
      if (profile.reply.style == ReplyFormat::Style::silent)
        call->fail("a command can synchronise only with a [reply] section");
      profile.sync = read_call(*call, profile);
      profile.commands[profile.command_index(profile.sync->command)].any_turn = true;
      quiet_ms = 0;
    }
    table.read("quiet", quiet_ms, &Node::duration_ms);
  }
  profile.quiet = from_ms(quiet_ms);
}

void read_metrics(const Node& node, Profile& profile) {
  const Section table = node.table({"path", "names"});
  Metrics& metrics = profile.metrics.emplace(Metrics{table.at("path").text()});
  if (metrics.path.find_first_of(" \r\n") != std::string::npos) table.at("path").fail("expected a path with no spaces");
  for (const Node& name : table.at("names").items()) metrics.names.push_back(name.text());
}

// What the server sends, and so which variables it goes on refreshing.
void read_server_messages(const Section& root, Fields& variables, Profile& profile) {
  if (const auto reply = root.find("reply")) read_reply(*reply, profile);
  const auto state = root.find("state");
  if (state) read_state(*state, profile);
  for (const Named& capture : profile.reply.captures) profile.refreshed.insert(capture.name);
  variables.insert(profile.refreshed.begin(), profile.refreshed.end());
  declare_script_captures(root, variables, profile);

  const auto is_personal = [](const Named& named) { return named.pointer.find(me_hole) != std::string::npos; };
  if (state && !variables.contains("me") &&
      (!std::ranges::all_of(profile.state.groups, &Group::ownerless) || root.find("turns") ||
       std::ranges::any_of(profile.state.balances, is_personal)))
    state->fail("the state tells seats apart by name, so a join step must capture `me`");
}

void read_turns(const Node& node, Profile& profile) {
  const Section table = node.table({"current", "pass", "limit"});
  if (!profile.state.declared()) table.fail("the turn is read from the state, so this needs [state]");
  const Node current = table.at("current");
  if (profile.state.evented()) current.reference(profile.state.values, "value in state.values");
  profile.turns = {profile.state.evented() ? current.text() : current.pointer()};
  if (const auto pass = table.find("pass")) profile.turns->pass = read_call(*pass, profile);
  table.read("limit", profile.turns->limit_ms, &Node::duration_ms);
}

// What follows from the sections together.
void conclude(Profile& profile) {
  if (profile.matches_meet() && !std::exchange(profile.parallel_given, true)) profile.parallel = 1;
  const auto has_signs = [](const Command& command) {
    return command.accepted || command.refused || command.announced;
  };
  if (!profile.room && std::ranges::any_of(profile.commands, &Command::for_members)) profile.room.emplace();
  profile.keeps_messages = profile.shares_views() || profile.reply.refused || profile.promises.error_message ||
                           std::ranges::any_of(profile.commands, has_signs);
  for (Command& command : profile.commands)
    command.unseen |= !profile.state.declared() && !profile.reply.numbered() && !command.accepted && !command.announced;
}

}  // namespace

Template read_template(const Node& node, const Fields& known) {
  Template text = node.text_template();
  for (const std::string& name : text.names()) {
    if (!known.contains(name))
      node.fail(fmt::format("${{{}}} is not defined by a capture or in [define]; the names here are {}", name,
                            fmt::join(known, ", ")));
  }
  return text;
}

Profile parse_profile(std::string_view text, const std::string& file) {
  toml::table document = parse_document(text, file, profile_version);
  apply_base_and_definitions(document);
  const Section root =
      Node(document, "").table({"version",  "name",   "extends",   "define",   "parallel", "reconnects", "secrets",
                                "wire",     "turns",  "metrics",   "match",    "join",     "spectator",  "message",
                                "reply",    "state",  "sync",      "commands", "promises", "players",    "roles",
                                "phases",   "room",   "lobby",     "play",     "adapter",  "world",      "workflows",
                                "movement", "always", "sometimes", "packets",  "bots",     "guessed",    "match_name"});

  Profile profile{.name = std::filesystem::path(file).stem(), .file = file};
  root.read("name", profile.name, &Node::text);
  if (const auto world = root.find("world")) profile.shared_world = world->choice({"matches", "shared"}) == 1;
  if (const auto parallel = root.find("parallel")) profile.parallel = parallel->integer(1, 1024);
  profile.parallel_given = root.find("parallel").has_value();
  root.read("match_name", profile.match_name, &Node::text);
  if (root.find("match_name") && profile.match_name.find_first_of("9Aa") == std::string::npos)
    root.at("match_name")
        .fail(R"(expected 9 for each digit, A for a capital and a for a small letter, such as "AAAA")");
  root.read("reconnects", profile.reconnects, &Node::flag);
  if (const auto wire = root.find("wire")) read_dialect(*wire, profile.dialect);
  if (const auto adapter = root.find("adapter")) read_adapter(*adapter, profile.dialect);
  read_cast(root, profile);
  Fields variables = read_joining(root, profile);
  read_server_messages(root, variables, profile);
  if (const auto packets = root.find("packets")) read_packets(*packets, variables, profile.dialect);
  if (const auto message = root.find("message")) read_message(*message, variables, profile);
  if (const auto promises = root.find("promises")) read_promises(*promises, variables, profile);
  read_movement_position(root, profile);
  // Commands ask only whether there are turns; the rest of that section refers to commands.
  if (root.find("turns")) profile.turns.emplace();
  read_commands(root, variables, profile);
  if (const auto state = root.find("state")) read_fillings(Section(*state), profile);
  read_movement_command(root, profile);
  read_invariants(root, profile);
  for (const Node& query : root.find("state") ? Section(root.at("state")).items_at("queries") : std::vector<Node>())
    profile.state.queries.push_back(read_call(query, profile));
  read_sync(root, variables, profile);
  if (const auto keepalive = root.find("wire") ? Section(root.at("wire")).find("keepalive") : std::nullopt)
    read_keepalive(*keepalive, variables, profile.dialect);
  if (const auto turns = root.find("turns")) read_turns(*turns, profile);
  read_rooms(root, variables, profile);
  read_bots(root, profile);
  if (const auto metrics = root.find("metrics")) read_metrics(*metrics, profile);
  if (const auto spectator = root.find("spectator")) {
    for (const Node& name : Section(*spectator).items_at("commands")) {
      profile.commands[name.reference(profile.commands, "command")].open_to_spectators = true;
    }
  }
  conclude(profile);
  read_guesses(root, profile);
  list_pointers(root, profile);
  return profile;
}

Profile load_profile(const std::filesystem::path& path) {
  const std::string shipped = path.string() + ".toml";
  if (!shipped_profile_text(shipped).empty() && !std::filesystem::is_regular_file(path))
    return parse_profile(shipped_profile_text(shipped), shipped);
  Profile profile = parse_profile(read_text_file(path, max_document_bytes), path.string());
  read_given_secrets(profile);
  return profile;
}

}  // namespace foulplay
