#include "harness/campaign/calibration.hpp"

#include <fmt/format.h>

#include "harness/campaign/check.hpp"

namespace foulplay {
namespace {

void learn_side_effects(Profile& profile, const std::string& command, Fields fields, std::vector<std::string>& notes) {
  Fields& known = command.empty() ? profile.state.drifts : profile.commands[profile.command_index(command)].spreads;
  std::erase_if(
      fields, [&](const std::string& field) { return known.contains(field) || profile.state.drifts.contains(field); });
  if (fields.empty()) return;
  known.insert(fields.begin(), fields.end());
  if (!command.empty())
    notes.push_back(fmt::format(
        R"(not compared after a {0}: {1}, which changed in legal play; say so with `spreads = ["{2}"]` in [commands.{0}])",
        command, fmt::join(fields, ", "), fmt::join(fields, R"(", ")")));
}

}  // namespace

Calibration calibrate(Profile& profile, std::span<const PlayResult> twins) {
  Calibration calibration;
  for (const PlayResult& result : twins) {
    if (const auto idle = result.side_effects.find(""); idle != result.side_effects.end())
      learn_side_effects(profile, "", idle->second, calibration.notes);
  }
  for (std::size_t index = 0; index < twins.size(); ++index) {
    const PlayResult& result = twins[index];
    Command& command = profile.commands[index];
    calibration.any_worked |= !result.succeeded.empty() || !result.outlived.empty();
    const std::string failure = why_twin_failed(profile, command, result);
    command.twin = !failure.empty() ? Command::Twin::failed
                   : command.unseen ? Command::Twin::untried
                                    : Command::Twin::worked;
    if (!failure.empty()) {
      const std::string text =
          fmt::format("a legal {} did not work, so its fouls prove nothing: {}", command.name, failure);
      calibration.failure.empty() ? static_cast<void>(calibration.failure = text) : calibration.notes.push_back(text);
      if (!result.broke_off.empty() && profile.has_rooms()) calibration.unplayable.insert(command.name);
    }
    if (const auto phase = result.leads_to.find(command.name); phase != result.leads_to.end())
      command.leads_to = phase->second;
    if (const auto bytes = result.bytes.find(command.name); bytes != result.bytes.end()) command.bytes = bytes->second;
    if (const auto moved = result.moves.find(command.name); moved != result.moves.end() && profile.has_rooms())
      command.moves = moved->second;
    for (const auto& [name, fields] : result.touches)
      profile.commands[profile.command_index(name)].touches.insert(fields.begin(), fields.end());
    for (const auto& [name, fields] : result.side_effects) learn_side_effects(profile, name, fields, calibration.notes);
  }
  return calibration;
}

}  // namespace foulplay
