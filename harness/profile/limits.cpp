#include <algorithm>

#include "harness/profile/sections.hpp"

// A command's `requires`, `ensures`, `once`, `cooldown`, `rate`, `within`, `undoes` and `heard_by`; and [movement].
namespace foulplay {
namespace {

Tenure read_tenure(const Node& node, std::initializer_list<std::string_view> allowed) {
  return *enum_named<Tenure>(tenure_names, std::data(allowed)[node.choice(allowed)]);
}

// One number; or `by` a slot, with one for each of its choices, or with `each` for all. `spare` keys are another's.
template <class Read>
Lookup read_lookup(const Node& node, const Command& command, Read read, const Fields& spare = {}) {
  if (!node.is_table()) return {.otherwise = std::invoke(read, node)};
  Lookup lookup{slot_at(Section(node), "by", command)};
  const Slot* by = command.slot(lookup.by);
  for (const auto& [key, number] : node.members()) {
    if (key == "by" || spare.contains(key)) continue;
    if (key == "each") {
      lookup.otherwise = std::invoke(read, number);
    } else if (by == nullptr || (!by->choices.empty() && std::ranges::count(by->choices, key, text_of) == 0)) {
      number.fail("expected `each`, or one of the choices of the slot in `by`");
    } else {
      lookup.table[key] = std::invoke(read, number);
    }
  }
  if (lookup.table.empty() && !lookup.otherwise) node.fail("expected `each`, or a value for a choice");
  return lookup;
}

Once read_once(const Node& node, const Command& command, const Profile& profile) {
  const std::optional<Section> table =
      node.is_text() ? std::nullopt : std::optional(node.table({"per", "by", "times", "of", "most"}));
  const Node per = table ? table->at("per") : node;
  Once once;
  if (per.text().starts_with('/')) {
    once.period = read_view_pointer(per, profile);
  } else {
    once.per = read_tenure(per, {"turn", "match", "account", "anyone"});
  }
  if (once.per == Tenure::turn && !profile.turns) per.fail("this needs [turns]");
  if (!table) return once;
  once.by = slot_at(*table, "by", command);
  once.of = slot_at(*table, "of", command, is_quantity, "a slot that holds one number");
  if (table->find(once.of.empty() ? "most" : "times")) node.fail("expected either `times`, or `of` and `most`");
  if (const auto times = table->find("times")) once.times = times->integer(1, 30);
  if (!once.of.empty()) once.times = table->at("most").integer(1, 1'000'000'000);
  return once;
}

Reach read_reach(const Node& node, const Command& command, const Profile& profile) {
  const Section table = node.table({"of", "distance"});
  if (!profile.movement) node.fail("this needs movement.position");
  const std::vector<std::string>& position = profile.movement->position;
  Reach reach{.distance = read_lookup(table.at("distance"), command, &Node::positive)};
  const Node of = table.at("of");
  if (of.is_text()) {
    // What a slot names has its coordinates under the same names as the seat has.
    const std::string slot = slot_at(table, "of", command);
    const bool is_seat = command.slot(slot)->type == Slot::Type::seat;
    for (const std::string& own : position)
      reach.place.emplace_back("/slots/" + slot + own.substr(is_seat ? 0 : own.rfind('/')));
    return reach;
  }
  for (const Node& coordinate : of.items()) {
    const bool is_slot = coordinate.is_text() && command.slot(coordinate.text()) != nullptr;
    reach.place.push_back(is_slot ? json::value("/slots/" + coordinate.text())
                                  : read_operand(coordinate, profile, &command));
  }
  if (reach.place.size() != position.size()) of.fail("expected as many coordinates as movement.position has");
  return reach;
}

Audience read_audience(const Node& node, const Command& command, const Profile& profile) {
  if (std::ranges::count(command.slots, Slot::Type::text, &Slot::type) == 0) node.fail("this needs a `text` slot");
  Audience audience;
  for (const Node& item : node.items()) {
    const std::string name = item.text();
    audience.anyone |= name == "anyone";
    audience.named |= name == "named";
    if (name == "room") audience.roles |= member_role;
    if (name != "anyone" && name != "named" && name != "room" && name != "sender")
      audience.roles |= read_roles(item, profile);
  }
  return audience;
}

}  // namespace

void read_limits(const Section& table, Command& command, Profile& profile) {
  if (const auto needs = table.find("requires"); needs && needs->is_text()) {
    command.condition = read_function(*needs, profile.dialect);
  } else if (needs) {
    command.requirement = read_requirement(*needs, profile, command);
  }
  if (const auto ensures = table.find("ensures")) command.outcome = read_requirement(*ensures, profile, command);
  for (const Node& way : table.items_at("must_obey")) {
    if (!command.costs.empty() && profile.reply.unaffordable.empty())
      way.fail("for a command with a `cost`, this needs reply.unaffordable");
    if (way.is_table() || way.flag())
      command.must_obey.push_back(way.is_table() ? read_condition(way, profile, &command) : Condition());
  }
  for (const Node& way : table.items_at("must_refuse"))
    command.must_refuse.push_back(read_condition(way, profile, &command));
  table.read("discards", command.discards, &Node::flag);
  if (command.discards && profile.state.one_of_a_kind.empty())
    table.at("discards").fail("this needs state.one_of_a_kind");
  if (const auto once = table.find("once")) command.once = read_once(*once, command, profile);
  if (const auto cooldown = table.find("cooldown")) {
    command.cooldown = {read_lookup(*cooldown, command, &Node::duration_ms, {"per", "shared"})};
    command.cooldown->clock = '(' + command.name + ')';
    if (cooldown->is_table()) Section(*cooldown).read("shared", command.cooldown->clock, &Node::text);
    if (const auto per = cooldown->is_table() ? Section(*cooldown).find("per") : std::nullopt)
      command.cooldown->per = read_tenure(*per, {"connection", "match", "account"});
  }
  if (const auto found = table.find("rate")) {
    command.limit = read_rate(*found, profile);
    if (Section(*found).find("per") && !profile.limits[command.limit].per_connection)
      command.rate_per = Tenure::account;
  }
  if (const auto within = table.find("within")) command.reach = read_reach(*within, command, profile);
  if (const auto heard_by = table.find("heard_by")) command.audience = read_audience(*heard_by, command, profile);
  if (const auto deaf = table.find("unheard_when")) {
    if (!command.audience) deaf->fail("this needs `heard_by`");
    const Command holes{.slots = {{.name = "sender"}}};
    command.audience->deaf = read_condition(*deaf, profile, &holes);
  }
}

Undo read_undo(const Node& node, const Profile& profile) {
  const Section table = node.table({"command", "state", "restores"});
  Undo undo{table.at("command").reference(profile.commands, "command"), read_view_pointer(table.at("state"), profile)};
  for (const Node& part : table.at("restores").items()) undo.parts.push_back(read_view_pointer(part, profile));
  return undo;
}

void read_movement_position(const Section& root, Profile& profile) {
  const auto node = root.find("movement");
  if (!node) return;
  const Section table = node->table({"position", "metric", "command", "to", "relative", "speed", "burst"});
  Movement& movement = profile.movement.emplace();
  for (const Node& pointer : table.at("position").items())
    movement.position.push_back(read_view_pointer(pointer, profile));
  if (movement.position.empty()) table.at("position").fail("expected a pointer for each coordinate");
  if (const auto metric = table.find("metric"))
    movement.metric = static_cast<Movement::Metric>(metric->choice({"straight", "grid", "blocks"}));
}

void read_movement_command(const Section& root, Profile& profile) {
  if (!profile.movement) return;
  const Section table(root.at("movement"));
  if (!table.find("command") && !table.find("to") && !table.find("speed")) return;
  Movement& movement = *profile.movement;
  movement.command = table.at("command").reference(profile.commands, "command");
  const std::vector<Slot>& slots = profile.commands[movement.command].slots;
  for (const Node& name : table.at("to").items()) {
    if (!is_quantity(slots[name.reference(slots, "slot")])) name.fail("expected a slot that holds one number");
    movement.to.push_back(name.text());
  }
  if (movement.to.size() != movement.position.size()) table.at("to").fail("expected a slot for each coordinate");
  const Node speed = table.at("speed");
  movement.speed = (speed.is_table() ? speed.table({"most", "now"}).at("most") : speed).positive();
  if (speed.is_table()) movement.present_speed = read_view_pointer(Section(speed).at("now"), profile);
  table.read("burst", movement.burst, &Node::positive);
  table.read("relative", movement.relative, &Node::flag);
  if (movement.relative && movement.burst == 0) table.at("relative").fail("this needs `burst`");
}

}  // namespace foulplay
