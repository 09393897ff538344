#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// What the legal twins showed.
struct Calibration {
  std::vector<std::string> notes;
  std::string failure;  // Of the first command that did not work.
  Fields unplayable;    // The commands whose stage the script does not reach.
  bool any_worked = false;
};

// Writes into the profile which commands work, and what changes in legal play without the profile saying so: that must
// not be blamed on a foul later. There is a result for each command.
Calibration calibrate(Profile& profile, std::span<const PlayResult> twins);

}  // namespace foulplay
