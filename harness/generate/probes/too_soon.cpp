#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

// Handlers tend to assume the player that a later step of the joining makes. A newcomer sends each command in place of
// each greeting that is the client's to send, and in place of the lobby.
void probe_too_soon(Script& script) {
  const Profile& profile = script.profile;
  for (const Command& command : profile.commands) {
    Steps barges;
    for (int done = 0; done <= std::ssize(profile.greetings); ++done) {
      if (done < std::ssize(profile.greetings) ? profile.greetings[done].send.has_value() : profile.lobby_steps > 0)
        barges = barges + Steps{{.action = Action::barge, .calls = {{command.name}}, .times = done}, check()};
    }
    if (!barges.empty()) script.add("server.alive", command.name, too_soon, barges, true);
  }
}

const RegisteredProbes too_soon_probes({.derive = probe_too_soon, .rank = 260, .deadly = true});

}  // namespace
}  // namespace foulplay
