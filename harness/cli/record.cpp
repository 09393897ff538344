#include <fmt/core.h>

#include <csignal>

#include "harness/cli/job.hpp"
#include "harness/model/printable.hpp"
#include "harness/record/recorder.hpp"
#include "reports/wording.hpp"

namespace foulplay {

ExitCode run_record(const JobFlags& job_flags, const RecordFlags& flags) {
  // A reader that has gone must not cost the file.
  std::signal(SIGPIPE, SIG_IGN);
  const auto say = [](const std::string& line) {
    std::puts(printable(line).c_str());
    std::fflush(stdout);
  };
  record_traffic(address_from(job_flags, true), flags.port, flags.file, say);
  say(fmt::format("Wrote {}, which holds the players' tokens. Next:", shell_word(flags.file)));
  say(fmt::format("  foulplay init --from-har {} game.toml", shell_word(flags.file)));
  return ExitCode::held;
}

}  // namespace foulplay
