#include <algorithm>

#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

std::vector<Named> read_named(const Section& table, std::string_view key) {
  std::vector<Named> named;
  for (const auto& [name, pointer] : table.members_at(key)) named.push_back({name, pointer.pointer()});
  return named;
}

Group read_group(const std::string& name, const Node& node) {
  const Section table = node.table({"at", "id", "string_keys", "owner", "private", "ranges", "most"});
  if (name.find_first_of("/|") != std::string::npos) node.fail("a group's name cannot hold / or |");
  Group group{.name = name, .at = table.at("at").pointer()};
  if (table.find("owner") || group.at.find(me_hole) == std::string::npos) group.owner = table.at("owner").pointer();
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

}  // namespace

void read_reply(const Node& node, const Dialect& dialect, ReplyFormat& reply) {
  const Section table = node.table({"when", "seq", "accepted", "reason", "through", "refusals", "tick", "counts",
                                    "throttled", "overloaded", "unaffordable", "reasons", "capture"});
  reply.style = table.find("through") ? ReplyFormat::Style::watermark : ReplyFormat::Style::each;
  if (table.find("seq") || !dialect.answer_prefix) reply.seq = table.at("seq").pointer();
  reply.captures = read_named(table, "capture");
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
    if (reply.style == ReplyFormat::Style::each && table.find(key)) table.at(key).fail("this needs `through`");
  }
  if (const auto counts = table.find("counts")) {
    const Section each = counts->table({"applied", "refused", "capped", "dropped", "superseded", "stale"});
    each.at("applied");
    each.at("refused");
    for (std::size_t index = 0; index < count_names.size(); ++index)
      each.read(count_names.at(index), reply.counts.at(index), &Node::pointer);
  }
}

void read_state(const Node& node, StateFormat& state) {
  const Section table = node.table(
      {"when", "gone", "balances", "values", "entities", "private", "drifts", "refresh", "exact", "root", "capture"});
  for (const Node& root : table.items_at("root")) state.roots.push_back(root.pointer());
  state.captures = read_named(table, "capture");
  state.when = table.at("when").pattern();
  table.read("gone", state.gone, &Node::pointer);
  state.balances = read_named(table, "balances");
  state.values = read_named(table, "values");
  for (const auto& [name, group] : table.members_at("entities")) state.groups.push_back(read_group(name, group));
  for (const Node& name : table.items_at("private")) {
    if (index_by_name(state.values, name.text()) == none) name.reference(state.balances, "balance or value");
    state.private_names.insert(name.text());
  }
  table.read("drifts", state.drifts, &Node::names);
  table.read("exact", state.exact, &Node::flag);
  if (const auto refresh = table.find("refresh"))
    state.refresh = static_cast<StateFormat::Refresh>(refresh->choice({"pushed", "rejoin", "visitor"}));
}

}  // namespace foulplay
