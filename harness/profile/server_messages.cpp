#include <algorithm>

#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

Group read_group(const std::string& name, const Node& node, const Profile& profile, bool evented) {
  const Section table = node.table({"at", "id", "string_keys", "owner", "private", "ranges", "most"});
  if (name.find_first_of("/|") != std::string::npos) node.fail("a group's name cannot hold / or |");
  if (evented && table.find("at")) table.at("at").fail("with [[state.on]], each event says where its entities are");
  Group group{.name = name, .at = evented ? "" : table.at("at").pointer()};
  const bool own = table.find("owner") ? table.at("owner").text() == "me" : group.at.find(me_hole) != std::string::npos;
  group.ownerless = !own && !table.find("owner") && (evented || profile.outlasts_seats());
  if (!own && !group.ownerless) group.owner = table.at("owner").pointer();
  if (table.at("id").text() != "key") group.id = table.at("id").pointer();
  table.read("string_keys", group.string_keys, &Node::flag);
  for (const Node& field : table.items_at("private")) group.private_fields.push_back(field.pointer());
  for (const auto& [pointer, range] : table.members_at("ranges")) {
    if (!pointer.starts_with('/')) range.fail("the key must be a JSON pointer");
    group.ranges[pointer] = range.range();
  }
  if (const auto most = table.find("most")) group.most = most->integer(1, 1'000'000);
  return group;
}

// With pointers; or only names, where events fill them.
std::vector<Named> read_parts(const Section& table, std::string_view key, bool evented) {
  if (!evented) return read_named(table, key);
  std::vector<Named> parts;
  for (const Node& name : table.items_at(key)) {
    if (!name.is_text()) name.fail("with [[state.on]], this is a list of names, and the events say where each is");
    parts.push_back({name.text()});
  }
  return parts;
}

void read_events(const Section& table, StateFormat& state) {
  for (const std::string_view key : {"when", "gone", "root", "capture"}) {
    if (table.find(key)) table.at(key).fail("with [[state.on]], say this in one more of them");
  }
  for (const Node& rule : table.items_at("on")) state.events.push_back(read_event_rule(rule, state));
  if (state.events.empty()) table.at("on").fail("expected at least one event");
  for (const auto& [name, value] : table.members_at("initial")) {
    if (index_by_name(state.values, name) == none && index_by_name(state.balances, name) == none)
      value.fail("there is no such balance or value");
    state.initial[name] = value.to_json();
  }
}

void read_secrecy(const Section& table, Profile& profile) {
  StateFormat& state = profile.state;
  for (const Node& name : table.items_at("private")) {
    if (index_by_name(state.values, name.text()) == none) name.reference(state.balances, "balance or value");
    state.private_names.insert(name.text());
  }
  for (const auto& [name, node] : table.members_at("disclosed")) {
    if (!state.private_names.contains(name) && index_by_name(state.groups, name) == none)
      node.fail("expected the name of something in `private`, or of a group");
    const Section terms = node.table({"to", "among", "during", "when"});
    Disclosure& disclosure = state.disclosed[name];
    if (const auto to = terms.find("to")) disclosure.to = read_roles(*to, profile);
    if (const auto among = terms.find("among")) disclosure.among = read_roles(*among, profile);
    if (const auto during = terms.find("during")) disclosure.during = read_phases(*during, profile);
    terms.read("when", disclosure.when, &Node::pattern);
  }
  for (const auto& [name, node] : table.members_at("hidden")) {
    const Section terms = node.table({"from", "during"});
    HiddenValue& hidden = state.hidden.emplace_back(
        HiddenValue{index_by_name(state.values, name), read_roles(terms.at("from"), profile)});
    if (hidden.value == none) node.fail("there is no such value in state.values");
    if (const auto during = terms.find("during")) hidden.during = read_phases(*during, profile);
  }
}

}  // namespace

std::vector<Named> read_named(const Section& table, std::string_view key) {
  std::vector<Named> named;
  for (const auto& [name, pointer] : table.members_at(key)) named.push_back({name, pointer.pointer()});
  return named;
}

void read_late_secrets(const Section& table, const std::vector<Named>& captures, Profile& profile) {
  for (const Node& name : table.items_at("secret")) {
    name.reference(captures, "capture");
    profile.secrets.insert(name.text());
  }
}

void read_reply(const Node& node, Profile& profile) {
  const Dialect& dialect = profile.dialect;
  ReplyFormat& reply = profile.reply;
  const Section table =
      node.table({"when", "seq", "accepted", "reason", "through", "refusals", "tick", "counts", "throttled",
                  "overloaded", "unaffordable", "reasons", "capture", "secret", "refused"});
  table.read("refused", reply.refused, &Node::pattern);
  // A refusal by pattern is all that some servers give.
  const bool numbered = !reply.refused || table.find("seq") || table.find("through") || table.find("accepted");
  if (numbered) {
    reply.style = table.find("through") ? ReplyFormat::Style::watermark : ReplyFormat::Style::each;
    if (!table.find("seq") && !dialect.answer_prefix)
      node.fail("`seq` is missing; for replies with no number, give only `refused`, and `accepted` in each command");
    table.read("seq", reply.seq, &Node::pointer);
  }
  for (const std::string_view key : {"when", "tick", "capture"}) {
    if (!numbered && table.find(key)) table.at(key).fail("this needs `seq`");
  }
  reply.captures = read_named(table, "capture");
  read_late_secrets(table, reply.captures, profile);
  table.read("when", reply.when, &Node::pattern);
  table.read("accepted", reply.accepted, &Node::pattern);
  table.read("reason", reply.reason, &Node::pointer);
  table.read("tick", reply.tick, &Node::pointer);
  table.read("throttled", reply.throttled, &Node::names);
  table.read("overloaded", reply.overloaded, &Node::names);
  table.read("unaffordable", reply.unaffordable, &Node::names);
  if (const auto found = table.find("reasons")) {
    const Section reasons = found->table({"unknown", "friendly", "ownership", "range", "role"});
    for (const auto& [key, foul] : {std::pair("unknown", Foul::invented),
                                    {"friendly", Foul::friendly},
                                    {"ownership", Foul::ownership},
                                    {"range", Foul::range},
                                    {"role", Foul::role}}) {
      if (const auto names = reasons.find(key)) reply.reasons[foul] = names->names();
    }
  }
  if (reply.style == ReplyFormat::Style::watermark) {
    reply.through = table.at("through").pointer();
    reply.refusals = table.at("refusals").pointer();
  }
  for (const std::string_view key : {"refusals", "counts"}) {
    if (reply.style != ReplyFormat::Style::watermark && table.find(key)) table.at(key).fail("this needs `through`");
  }
  if (const auto counts = table.find("counts")) {
    const Section each = counts->table({"applied", "refused", "capped", "dropped", "superseded", "stale"});
    each.at("applied");
    each.at("refused");
    for (std::size_t index = 0; index < count_names.size(); ++index)
      each.read(count_names.at(index), reply.counts.at(index), &Node::pointer);
  }
}

void read_state(const Node& node, Profile& profile) {
  const Section table =
      node.table({"when",     "gone",      "balances", "values", "entities", "private",       "drifts",    "refresh",
                  "exact",    "root",      "capture",  "secret", "on",       "initial",       "disclosed", "hidden",
                  "optional", "conserved", "queries",  "shared", "distinct", "one_of_a_kind", "changed_by"});
  StateFormat& state = profile.state;
  const bool evented = table.find("on").has_value();
  state.balances = read_parts(table, "balances", evented);
  state.values = read_parts(table, "values", evented);
  for (const auto& [name, group] : table.members_at("entities"))
    state.groups.push_back(read_group(name, group, profile, evented));
  if (evented) {
    read_events(table, state);
  } else {
    for (const Node& root : table.items_at("root")) state.roots.push_back(root.pointer());
    state.captures = read_named(table, "capture");
    if (auto& adapter = profile.dialect.adapter_command; adapter && !table.find("when")) {
      adapter->must_reduce = true;
      const std::string view = child_pointer("", reduced_view);
      state.when = Pattern{{{.pointer = view, .exists = true}}};
      if (state.roots.empty()) state.roots.emplace_back();
      for (std::string& root : state.roots) root.insert(0, view);
    } else {
      state.when = table.at("when").pattern();
    }
    table.read("gone", state.gone, &Node::pointer);
    if (table.find("initial")) table.at("initial").fail("this needs [[state.on]]");
  }
  std::vector<Named> captures = state.captures;
  for (const EventRule& rule : state.events)
    captures.insert(captures.end(), rule.captures.begin(), rule.captures.end());
  for (const Named& capture : captures) profile.refreshed.insert(capture.name);
  read_late_secrets(table, captures, profile);
  for (const Node& name : table.items_at("shared")) {
    if (name.text() == "me" || profile.secrets.contains(name.text())) name.fail("this is each seat's own");
    state.told_to_all.insert(captures[name.reference(captures, "capture")].name);
  }
  read_secrecy(table, profile);
  read_stocks(table, profile);
  for (const Node& name : table.items_at("one_of_a_kind")) {
    state.one_of_a_kind.insert(name.reference(state.values, "value"));
    if (!state.private_names.contains(name.text())) name.fail("this needs it in state.private");
  }
  for (const auto& [name, how] : table.members_at("distinct")) {
    if (index_by_name(state.values, name) == none) how.fail("there is no such value in state.values");
    state.distinct[index_by_name(state.values, name)] = how.choice({"exactly", "ignoring-case"}) == 1;
  }
  for (const Node& name : table.items_at("optional")) name.reference(state.values, "value in state.values");
  table.read("drifts", state.drifts, &Node::names);
  table.read("exact", state.exact, &Node::flag);
  if (const auto refresh = table.find("refresh"))
    state.refresh = static_cast<StateFormat::Refresh>(refresh->choice({"pushed", "rejoin", "visitor"}));
}

}  // namespace foulplay
