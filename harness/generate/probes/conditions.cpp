#include "harness/generate/script.hpp"

namespace foulplay {

// What fails a condition is known only in play: some arguments may, or any once the command has been used.
void probe_conditions(Script& script) {
  for (const Command& command : script.profile.commands) {
    if (command.condition.empty()) continue;
    // A server may check one part of a condition, which the first few arguments happen to fail.
    Steps fouls(command.slots.empty() ? 1 : 12, send({command.name}));
    for (int nth = 0; Step & foul : fouls) foul.unmet = ++nth;
    script.add_cases("command.requires", command, "`" + command.condition + "` unmet", fouls, true);
    for (const int first : {0, 1}) {
      script.add("command.requires", command.name, "`" + command.condition + "` unmet after a use",
                 set_up(command) + Steps{send({command.name}, first), check(), fouls.front(), check()}, true);
    }
    // The setup is what makes it hold, and each of its calls may be the one that does.
    for (Command unready = command; !unready.setup.empty();) {
      unready.setup.pop_back();
      script.add("command.requires", command.name, "`" + command.condition + "` unmet, with its setup cut short",
                 set_up(unready) + Steps{fouls.front(), check()}, true);
    }
  }
}

}  // namespace foulplay
