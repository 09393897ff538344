#pragma once

#include "harness/campaign/in_process_runner.hpp"

namespace foulplay {

struct Subject {
  Profile profile;
  CoreFactory make_core;
};

// What a fuzz program fuzzes. Each program links one definition.
Subject fuzz_subject();

}  // namespace foulplay
