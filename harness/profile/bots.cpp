#include <algorithm>

#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

std::vector<double> read_plays(const Node& node, const Profile& profile) {
  std::vector<Named> known;
  known.reserve(profile.commands.size() + profile.workflows.size());
  for (const Command& command : profile.commands) known.push_back({command.name});
  for (const Workflow& workflow : profile.workflows) known.push_back({workflow.name});
  std::vector<double> plays(known.size());
  for (const auto& [name, weight] : node.members()) {
    const int index = index_by_name(known, name);
    if (index == none) weight.fail("there is no command or workflow called \"" + name + '"');
    plays[index] = weight.positive();
  }
  if (std::ranges::max(plays) == 0) node.fail("expected a weight for some command or workflow");
  return plays;
}

}  // namespace

Range read_think(const Node& node) {
  const std::vector<Node> ends = node.items();
  if (ends.empty() || ends.size() > 2) node.fail(R"(expected a duration, or two such as ["1s", "3s"])");
  const Range range{static_cast<double>(ends.front().duration_ms()), static_cast<double>(ends.back().duration_ms())};
  if (range.low < 1 || range.low > range.high) node.fail("expected 1 ms or more, and the shorter time first");
  return range;
}

void read_bots(const Section& root, Profile& profile) {
  for (const auto& [name, node] : root.members_at("bots")) {
    const Section table = node.table({"weight", "think", "plays"});
    BotKind& kind = profile.bots.emplace_back(BotKind{name});
    table.read("weight", kind.weight, &Node::positive);
    table.read("think", kind.think_ms, read_think);
    if (const auto plays = table.find("plays")) kind.plays = read_plays(*plays, profile);
  }
}

}  // namespace foulplay
