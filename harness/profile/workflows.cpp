#include <algorithm>

#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

Workflow::Move read_move(const Node& node, const Profile& profile) {
  const Section table = node.table({"by", "call", "args", "times", "wait", "after", "needed", "agrees", "only"});
  Workflow::Move move{.command = table.at("call").reference(profile.commands, "command"),
                      .party = static_cast<int>(table.at("by").choice(Workflow::party_names))};
  const Command& command = profile.commands[move.command];
  move.call = {command.name, read_args(table, command)};
  if (const auto times = table.find("times")) move.times = times->integer(1, 30);
  table.read("wait", move.wait_ms, &Node::duration_ms);
  table.read("after", move.wait_ms, &Node::duration_ms);
  move.must_wait = table.find("after").has_value();
  for (const Node& by : table.items_at("needed")) {
    move.needed |= by.is_text() || by.flag();
    if (by.is_text()) move.needed_by.insert(profile.commands[by.reference(profile.commands, "command")].name);
  }
  table.read("agrees", move.agrees, &Node::flag);
  for (const Node& party : table.items_at("only")) {
    move.only |= party.is_text() ? bit(static_cast<int>(party.choice(Workflow::party_names)))
                 : party.flag()  ? bit(move.party)
                                 : 0;
  }
  if (move.only != 0 && (move.only & bit(move.party)) == 0) table.at("only").fail("this leaves out the party in `by`");
  return move;
}

}  // namespace

void read_workflows(const Section& root, Profile& profile) {
  constexpr std::size_t most_steps = 16;
  for (const auto& [name, node] : root.members_at("workflows")) {
    const Section table = node.table({"steps", "terms"});
    Workflow workflow{name, node.line()};
    const std::vector<Node> steps = table.at("steps").items();
    if (steps.size() < 2 || steps.size() > most_steps) table.at("steps").fail("a workflow has from 2 to 16 steps");
    for (const Node& step : steps) workflow.moves.push_back(read_move(step, profile));
    if (const Workflow::Move& first = workflow.moves.front(); first.party != 0 || first.must_wait || first.only != 0)
      steps.front().fail(R"(the first step is by "a", and has no `after` or `only`)");
    for (const Node& pointer : table.items_at("terms")) workflow.terms.push_back(read_view_pointer(pointer, profile));
    if (workflow.terms.empty() == std::ranges::any_of(workflow.moves, &Workflow::Move::agrees))
      node.fail("`terms` goes with a step that `agrees`");
    profile.workflows.push_back(std::move(workflow));
  }
}

void set_up_by_workflow(const Node& node, Command& command, const Profile& profile) {
  const std::vector<Workflow::Move>& moves = profile.workflows[index_by_name(profile.workflows, node.text())].moves;
  // A command that is none of its steps comes after them all, from its first party.
  const auto own =
      std::ranges::find(moves.rbegin(), moves.rend(), profile.command_index(command.name), &Workflow::Move::command);
  const auto end = own == moves.rend() ? moves.end() : own.base() - 1;
  const int sender = end == moves.end() ? 0 : end->party;
  for (auto move = moves.begin(); move != end; ++move) {
    if (std::max(move->party, sender) > 1) node.fail("a setup has room for two parties");
    const auto& cooldown = profile.commands[move->command].cooldown;
    const Cue cue{move->call, 0, "", move->party == sender ? Cue::Party::sender : Cue::Party::rival,
                  cooldown && move->times > 1 ? cooldown->pause_ms(move->call.args) : 0};
    command.setup.insert(command.setup.end(), move->times, cue);
    if (move + 1 != moves.end()) command.setup.back().wait_ms = (move + 1)->wait_ms;
  }
}

}  // namespace foulplay
