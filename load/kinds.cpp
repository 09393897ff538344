#include "load/kinds.hpp"

#include <numeric>

namespace foulplay {
namespace {

// What makes or breaks up a room is not for the middle of a match, and a workflow's steps come only in their order.
std::vector<double> usual_weights(const Profile& profile) {
  std::vector<double> weights;
  weights.reserve(profile.commands.size() + profile.workflows.size());
  for (int index = 0; const Command& command : profile.commands)
    weights.push_back(profile.room && profile.room->moves_seats(index++) ? 0 : command.weight);
  for (const ScriptStep& step : std::span(profile.script).first(profile.lobby_steps)) {
    for (const Cue& cue : step.cues) weights[profile.command_index(cue.call.command)] = 0;
  }
  for (const Workflow& workflow : profile.workflows)
    weights.push_back(
        std::ranges::any_of(workflow.moves,
                            [&](const Workflow::Move& move) { return profile.commands[move.command].weight == 0; })
            ? 0
            : profile.commands[workflow.moves.front().command].weight);
  for (const Workflow& workflow : profile.workflows) {
    for (const Workflow::Move& move : workflow.moves) weights[move.command] = 0;
  }
  return weights;
}

}  // namespace

std::vector<Kind> kinds_of(const Profile& profile, std::optional<Range> think_ms) {
  std::vector<Kind> kinds;
  double total = 0;
  for (const BotKind& given : profile.bots.empty() ? std::vector<BotKind>(1) : profile.bots) {
    Kind& kind = kinds.emplace_back(Kind{given.name, total += given.weight, given.think_ms ? given.think_ms : think_ms,
                                         given.plays.empty() ? usual_weights(profile) : given.plays});
    std::partial_sum(kind.sums.begin(), kind.sums.end(), kind.sums.begin());
  }
  for (Kind& kind : kinds) kind.share /= total;
  return kinds;
}

bool is_played(std::span<const Kind> kinds, int command) {
  return std::ranges::any_of(kinds, [&](const Kind& kind) { return kind.plays(command); });
}

}  // namespace foulplay
