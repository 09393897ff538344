#include "harness/profile/load.hpp"

#include <fmt/format.h>

#include "harness/model/files.hpp"
#include "harness/profile/document.hpp"
#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

constexpr int format_version = 1;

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
  const Table table = node.table({"envelope", "optional", "seq", "ping"});
  if (const auto envelope = table.find("envelope")) read_envelope(*envelope, variables, profile);
  for (const Node& member : table.items_at("optional")) profile.optional_members.insert(member.pointer());
  table.read("seq", profile.seq, &Node::range);
  if (const auto ping = table.find("ping")) {
    variables.insert("n");
    read_template(*ping, variables);
    profile.ping = ping->shape();
  }
}

void read_sync(const Table& root, Profile& profile) {
  // Nothing orders a pong after the state that a command causes, so without a command the state is given time.
  constexpr int default_quiet_ms = 200;
  int quiet_ms = default_quiet_ms;
  if (const auto node = root.find("sync")) {
    const Table table = node->table({"call", "quiet"});
    if (const auto call = table.find("call")) {
      if (profile.reply.style == ReplyFormat::Style::silent)
        call->fail("a command can synchronise only with a [reply] section");
      profile.sync = read_call(*call, profile);
      quiet_ms = 0;
    }
    table.read("quiet", quiet_ms, &Node::duration_ms);
  }
  profile.quiet = from_ms(quiet_ms);
}

}  // namespace

Template read_template(const Node& node, const Fields& known) {
  Template text = node.text_template();
  for (const std::string& name : text.names()) {
    if (!known.contains(name))
      node.fail(fmt::format("${{{}}} is not defined; the names here are {}", name, fmt::join(known, ", ")));
  }
  return text;
}

Profile parse_profile(std::string_view text, const std::string& file) {
  const toml::table document = parse_document(text, file, format_version);
  const Table root = Node(document, "")
                         .table({"version", "name", "parallel", "match", "join", "spectator", "message", "reply",
                                 "state", "sync", "commands", "promises"});

  Profile profile{.name = std::filesystem::path(file).stem(), .file = file};
  root.read("name", profile.name, &Node::text);
  if (const auto parallel = root.find("parallel")) profile.parallel = parallel->integer(1, 1024);
  const Fields variables = read_joining(root, profile);
  if (const auto message = root.find("message")) read_message(*message, variables, profile);
  if (const auto reply = root.find("reply")) read_reply(*reply, profile.reply);
  if (const auto state = root.find("state")) {
    read_state(*state, profile.state);
    if (!profile.state.groups.empty() && !variables.contains("me"))
      state->fail("entities have owners, so a join step must capture `me`");
  }
  if (const auto promises = root.find("promises")) read_promises(*promises, profile);
  read_commands(root.at("commands"), variables, profile);
  read_sync(root, profile);
  if (const auto spectator = root.find("spectator")) {
    for (const Node& name : Table(*spectator).items_at("commands")) {
      profile.commands[name.reference(profile.commands, "command")].open_to_spectators = true;
    }
  }
  return profile;
}

Profile load_profile(const std::filesystem::path& path) {
  return parse_profile(read_file(path, max_document_bytes), path.string());
}

}  // namespace foulplay
