#include <algorithm>

#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

Effect read_effect(const Node& node, const Command& command, const Profile& profile) {
  const Section table = node.table({"on", "value", "adds", "field", "is", "change", "gone", "count", "unless"});
  Effect effect;
  effect.slot = slot_at(table, "on", command, std::mem_fn(&Slot::names_entity), "a slot that names entities");
  effect.count = slot_at(table, "count", command, is_quantity, "a slot that holds one number");
  effect.unless = slot_at(table, "unless", command);
  if (const auto value = table.find("value"))
    effect.value = value->reference(profile.state.values, "value in state.values");
  if (const auto adds = table.find("adds"))
    effect.adds = adds->reference(profile.state.groups, "group in state.entities");
  table.read("field", effect.field, &Node::pointer);
  table.read("change", effect.change, &Node::number);
  table.read("gone", effect.gone, &Node::flag);
  if (const auto is = table.find("is")) {
    Fields known = slot_names(command);
    known.insert("position");
    effect.positional = std::ranges::count(read_template(*is, known).names(), "position") > 0;
    effect.is = is->shape();
  }
  const bool on_entities =
      !effect.slot.empty() && (effect.gone || (!effect.field.empty() && (effect.is || effect.change)));
  if (!on_entities && effect.adds == none && (effect.value == none || !effect.is)) {
    node.fail("an effect is `on` with `gone`; `on` and `field` with `is` or `change`; `value` with `is`; or `adds`");
  }
  return effect;
}

void read_send(const Node& send, Fields variables, const Profile& profile, Command& command) {
  variables.merge(slot_names(command));
  variables.insert("seq");
  const std::vector<std::string> used = read_template(send, variables).names();
  command.shape = send.shape();
  if (!command.shape.is_structured()) send.fail("a command is a JSON object or array");
  if (profile.reply.style != ReplyFormat::Style::silent && !profile.dialect.numbered && command.acked &&
      std::ranges::count(used, "seq") != 1) {
    send.fail("replies are matched by ${seq}, so it must be here once, unless `ack = false`");
  }
  for (Slot& slot : command.slots) {
    walk(command.shape, "", [&](const std::string& pointer, const json::value& node) {
      if (hole_name(node) == slot.name) slot.pointer = pointer;
    });
    if (slot.pointer.empty() || std::ranges::count(used, slot.name) != 1)
      send.fail("${" + slot.name + "} must be here once, outside quotes");
  }
}

void read_evidence(const Section& table, Fields holes, Command& command) {
  holes.merge(slot_names(command));
  if (const auto accepted = table.find("accepted")) command.accepted = accepted->pattern_with(holes);
  if (const auto announced = table.find("announced")) command.announced = announced->pattern_with(holes);
  table.read("refused", command.refused, &Node::pattern);
  table.read("ack", command.acked, &Node::flag);
  if (const auto evidence = table.find("evidence")) {
    command.unseen = evidence->choice({"none"}) == 0;
    if (command.accepted || command.announced) evidence->fail("`accepted` and `announced` are evidence");
  }
}

Command read_command(const std::string& name, const Node& node, const Fields& variables, Profile& profile) {
  const Section table =
      node.table({"send",         "slots",    "cost",     "gain",      "effect",      "setup",    "later",
                  "spreads",      "takes",    "rate",     "coalesced", "any_turn",    "weight",   "by",
                  "during",       "accepted", "refused",  "announced", "ack",         "evidence", "requires",
                  "arguments",    "stream",   "once",     "cooldown",  "within",      "undoes",   "heard_by",
                  "unheard_when", "ensures",  "discards", "must_obey", "must_refuse", "guessed"});
  Command command{.name = name, .line = node.line()};
  for (const auto& [slot_name, slot] : table.members_at("slots")) {
    if (slot_name == "seq" || slot_name == "me") slot.fail("this name is taken");
    command.slots.push_back(read_slot(slot_name, slot, variables, profile));
  }
  read_evidence(table, variables, command);
  read_send(table.at("send"), variables, profile, command);
  if (const auto by = table.find("by")) command.by = read_roles(*by, profile);
  if (const auto during = table.find("during")) command.during = read_phases(*during, profile);
  read_prices(table, command, profile);
  for (const Node& effect : table.items_at("effect")) command.effects.push_back(read_effect(effect, command, profile));
  table.read("later", command.later, &Node::names);
  table.read("spreads", command.spreads, &Node::names);
  table.read("takes", command.takes_ms, &Node::duration_ms);
  read_limits(table, command, profile);
  if (const auto function = table.find("arguments")) command.arguments = read_function(*function, profile.dialect);
  if (const auto found = table.find("stream")) {
    const Section stream = found->table({"every", "times"});
    command.stream = {stream.at("every").duration_ms(), stream.at("times").integer(1, 1000)};
  }
  table.read("coalesced", command.coalesced, &Node::flag);
  table.read("any_turn", command.any_turn, &Node::flag);
  if (const auto weight = table.find("weight")) command.weight = weight->integer(0, 1'000'000);
  return command;
}

bool is_constant(const json::value& node) { return node.is_primitive() && !hole_name(node) && !is_interpolated(node); }

// A command's tag is each constant at a place where every other command has a constant too, and some have another.
void find_tag(Command& command, const std::vector<Command>& all) {
  walk(command.shape, "", [&](const std::string& pointer, const json::value& node) {
    if (!is_constant(node)) return;
    bool differs = false;
    for (const Command& other : all) {
      const json::value* theirs = find_at(other.shape, pointer);
      if (theirs == nullptr || !is_constant(*theirs)) return;
      differs = differs || *theirs != node;
    }
    if (differs) command.tag.clauses.push_back({pointer, json::array(1, node)});
  });
}

}  // namespace

json::object read_args(const Section& table, const Command& command) {
  json::object args;
  for (const auto& [name, value] : table.members_at("args")) {
    if (command.slot(name) == nullptr) value.fail(command.name + " has no such slot");
    args[name] = value.to_json();
  }
  return args;
}

Call read_call(const Node& node, const Profile& profile) {
  if (!node.is_text()) node.table({"command", "args", "arguments"});
  return read_cue(node, profile, false).call;
}

Cue read_cue(const Node& node, const Profile& profile, bool in_setup) {
  const std::optional<Section> table =
      node.is_text() ? std::nullopt
                     : std::optional(node.table({"command", "args", "arguments", "by", "wait", "each", "times"}));
  const Command& command =
      profile.commands[(table ? table->at("command") : node).reference(profile.commands, "command")];
  Cue cue{{command.name}};
  if (!table) return cue;
  cue.call.args = read_args(*table, command);
  cue.each =
      slot_at(*table, "each", command, [](const Slot& slot) { return slot.type == Slot::Type::seat; }, "a seat slot");
  if (in_setup && !cue.each.empty()) table->at("each").fail("this goes in [[lobby]] or [[play]]");
  for (const std::string_view key : {"wait", "times"}) {
    if (!in_setup && table->find(key)) table->at(key).fail("this goes in a command's `setup`");
  }
  table->read("wait", cue.wait_ms, &Node::duration_ms);
  if (const auto function = table->find("arguments")) {
    if (!profile.dialect.adapter_command)
      function->fail("this names a function of an adapter's, so it needs [adapter]");
    cue.call.arguments = function->text();
  }
  if (const auto by = table->find("by"); by && in_setup) {
    cue.party = static_cast<Cue::Party>(by->choice({"both", "sender", "rival"}));
  } else if (by) {
    cue.by = read_roles(*by, profile);
  }
  return cue;
}

void add_to_setup(const Node& node, const Profile& profile, std::vector<Cue>& setup) {
  const Cue cue = read_cue(node, profile, true);
  const auto times = node.is_text() ? std::nullopt : Section(node).find("times");
  setup.insert(setup.end(), times ? times->integer(1, 30) : 1, cue);
}

void read_commands(const Section& root, const Fields& variables, Profile& profile) {
  const Node node = root.at("commands");
  const auto members = node.members();
  if (members.empty()) node.fail("expected at least one command");
  for (const auto& [name, command] : members)
    profile.commands.push_back(read_command(name, command, variables, profile));
  read_workflows(root, profile);
  for (std::size_t index = 0; index < members.size(); ++index) {
    Command& command = profile.commands[index];
    find_tag(command, profile.commands);
    const Section table(members[index].second);
    for (const Node& call : table.items_at("setup")) {
      const bool is_workflow = call.is_text() && profile.command_index(call.text()) == none &&
                               index_by_name(profile.workflows, call.text()) != none;
      is_workflow ? set_up_by_workflow(call, command, profile) : add_to_setup(call, profile, command.setup);
    }
    if (const auto undoes = table.find("undoes")) command.undo = read_undo(*undoes, profile);
  }
}

}  // namespace foulplay
