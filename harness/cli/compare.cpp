#include "harness/cli/subcommands.hpp"
#include "reports/report.hpp"

namespace foulplay {

ExitCode run_compare(const std::string& first, const std::string& second) {
  bool worse = false;
  std::fputs(comparison(read_report(first), read_report(second), worse).c_str(), stdout);
  return worse ? ExitCode::findings : ExitCode::held;
}

}  // namespace foulplay
