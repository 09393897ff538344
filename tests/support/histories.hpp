#pragma once

#include "tests/support/skirmish.hpp"

using Write = std::function<void(Skirmish&)>;

// For one rule: a History on which it fires, one on which it holds, and one on which it cannot tell.
struct Histories {
  foulplay::Rule rule;
  Write fires;
  Write holds;
  Write cannot_tell;
  std::string profile = skirmish_profile;
};

inline std::ostream& operator<<(std::ostream& out, const Histories& histories) { return out << histories.rule; }

std::vector<Histories> histories_of_cheats();
std::vector<Histories> histories_of_trials();
