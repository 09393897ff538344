#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// `replay_flags` is what `foulplay replay` needs, beside a finding's file, to reach the same server.
std::string terminal_report(const RunResult& run, std::string_view replay_flags);
std::string json_report(const RunResult& run);

// One word for a POSIX shell.
std::string shell_word(std::string_view text);

}  // namespace foulplay
