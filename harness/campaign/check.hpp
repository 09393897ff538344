#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

struct CheckedStep {
  std::string name;
  std::string failure;  // Empty if it passed.
  std::vector<TranscriptLine> transcript;
  bool broke_off = false;
  bool was_only_sent = false;  // Nothing would show whether it was obeyed.
};

// Whether a profile fits its server: joining, each command's legal twin, and a reconnect. Secrets are redacted.
std::vector<CheckedStep> check_profile(const Profile& profile, Runner& runner, RunResult& run);

// Empty if the command worked in this play; otherwise why not, and what to try.
std::string why_twin_failed(const Profile& profile, const Command& command, const PlayResult& result);
std::string why_workflow_failed(const Profile& profile, const Workflow& workflow, const PlayResult& result);

}  // namespace foulplay
