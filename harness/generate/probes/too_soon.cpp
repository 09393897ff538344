#include "harness/generate/script.hpp"

namespace foulplay {

// Handlers tend to assume the player that a later step of the joining makes. Each command is sent before each step.
void probe_too_soon(Script& script) {
  const Profile& profile = script.profile;
  const auto add = [&](const Command& command, std::string_view title, Scenario scenario) {
    script.add_staged("server.alive", command.name, title, std::move(scenario), true);
  };
  for (const Command& command : profile.commands) {
    Steps barges;
    for (int done = 0; done < std::ssize(profile.greetings); ++done) {
      // Only before a step that is the client's to take.
      if (profile.greetings[done].send)
        barges = barges + Steps{{.action = Action::barge, .calls = {{command.name}}, .times = done}, check()};
    }
    if (!barges.empty()) add(command, "sent before the greetings are done", staged_for(profile, command, barges));
    // With `during`, seat.phase has such probes.
    for (std::size_t index = 0; index < profile.lobby_steps && command.during == 0; ++index) {
      const std::vector<Cue>& cues = profile.script[index].cues;
      if (cues.empty() || profile.cue_of(command.name) != nullptr) continue;
      add(command, "sent before " + cues.front().call.command,
          {.players = profile.players, .steps = {send({command.name}), check()}, .before = cues.front().call.command});
    }
  }
}

}  // namespace foulplay
