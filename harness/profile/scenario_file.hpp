#pragma once

#include <filesystem>

#include "harness/model/profile.hpp"

// Scenarios as TOML: saved findings and corpus entries. docs/scenarios.md describes the format.
namespace foulplay {

struct ScenarioFile {
  Scenario scenario;
  std::string profile;  // The name of the profile that it was made with.
  std::string rule;     // The rule that it broke, for a finding.
};

std::string write_scenario(const ScenarioFile& file);

// These throw UsageError, naming the file, the line and the cause. With a profile, commands and slots must be its own.
ScenarioFile parse_scenario(std::string_view text, const std::string& file, const Profile* profile);
ScenarioFile load_scenario(const std::filesystem::path& path, const Profile* profile);

}  // namespace foulplay
