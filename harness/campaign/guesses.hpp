#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// The guessed keys that a verdict on this rule may rest on. With no command, those of every command count.
std::vector<std::string> guesses_behind(const Profile& profile, Rule rule, const std::string& command);

// Makes a lead of each finding that may rest on a guess. A rule that only guesses would fail is then not applicable.
void set_guesses_aside(const Profile& profile, RunResult& run);

}  // namespace foulplay
