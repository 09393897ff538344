#include <fmt/core.h>

#include "harness/cli/subcommands.hpp"

namespace foulplay {

ExitCode run_rules() {
  for (const RuleInfo& rule : all_rules()) {
    fmt::print("{} ({}, CWE-{})\n  {}\n  Remedy: {}\n\n", rule.id, rule.severity, rule.cwe, rule.holds_when,
               rule.remedy);
  }
  return ExitCode::held;
}

}  // namespace foulplay
