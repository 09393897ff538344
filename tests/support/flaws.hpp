#pragma once

#include <gmock/gmock.h>

#include "target/flaws/flaws.hpp"

class FlawOn {
 public:
  explicit FlawOn(target::Flaw flaw) { target::switch_on(flaw); }
  ~FlawOn() { target::switch_on(target::Flaw::none); }
};

// The names of the flaws that a review over the JSON wire is expected to find.
inline std::vector<std::string> reviewable_flaws() {
  std::vector<std::string> names;
  for (const target::FlawEntry& entry : target::flaw_catalogue()) {
    if (!entry.needs_fuzzing && entry.wires != target::Wires::binary) names.emplace_back(entry.name);
  }
  return names;
}

inline std::vector<std::string> binary_only_flaws() {
  std::vector<std::string> names;
  for (const target::FlawEntry& entry : target::flaw_catalogue()) {
    if (entry.wires == target::Wires::binary) names.emplace_back(entry.name);
  }
  return names;
}

inline const target::FlawEntry& flaw_entry(std::string_view name) {
  return *std::ranges::find(target::flaw_catalogue(), name, &target::FlawEntry::name);
}

inline std::string test_name(std::string name) {
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

inline const auto named_after_flaw = [](const testing::TestParamInfo<std::string>& info) {
  return test_name(info.param);
};
