#include <fmt/core.h>

#include "harness/cli/subcommands.hpp"
#include "harness/draft/draft.hpp"
#include "harness/model/files.hpp"
#include "harness/model/printable.hpp"
#include "harness/profile/load.hpp"
#include "reports/wording.hpp"

namespace foulplay {

ExitCode run_init(const InitFlags& flags) {
  const std::string text =
      flags.har.empty() ? std::string(shipped_profile_text("bases/starter.toml")) : draft_profile(flags.har);
  if (flags.file == "-") return std::fputs(text.c_str(), stdout), ExitCode::held;
  if (std::filesystem::exists(flags.file))
    throw UsageError(flags.file + " exists already; name another file, or - for standard output");
  write_file(flags.file, text);
  fmt::print("Wrote {0}. Edit it, and then run:\n  foulplay check --profile {0} --url URL\n",
             printable(shell_word(flags.file)));
  return ExitCode::held;
}

}  // namespace foulplay
