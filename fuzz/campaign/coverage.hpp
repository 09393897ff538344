#pragma once

#include "fuzz/campaign/program.hpp"

namespace foulplay {

// Plays the inputs in these folders once more, counting, and returns llvm-cov's line and branch figures for the
// instrumented core. Its whole export is saved as `details`. Throws UsageError if LLVM's tools fail.
json::object measure_coverage(const FuzzProgram& program, const std::vector<std::string>& input_folders,
                              const std::filesystem::path& details);

}  // namespace foulplay
