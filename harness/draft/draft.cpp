#include "harness/draft/draft.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "harness/draft/guesses.hpp"

namespace foulplay {

std::string draft_profile(const std::filesystem::path& har) {
  Recording recording = read_har(har);
  const StateGuess state = guess_state(recording);
  Variables variables;
  const JoiningDraft joining = draft_joining(recording, state, variables);
  const std::string commands = draft_commands(recording, state, variables);
  std::string secrets =
      variables.from_environment.empty() ? "" : "\n[secrets] # The recording had these. Put each in the environment.\n";
  for (const std::string& name : variables.from_environment)
    secrets += fmt::format("{} = {{ env = \"GAME_{}\" }}\n", name, boost::to_upper_copy(name));
  return fmt::format(R"(# Drafted from a recording. Look over each line marked "guess", and run `foulplay check`.
# Then give each slot its real range and take `lenient` off it, and add costs, effects and [promises].
version = 1
{}{}{}
{}{})",
                     joining.base, secrets, joining.steps, state.toml, commands);
}

}  // namespace foulplay
