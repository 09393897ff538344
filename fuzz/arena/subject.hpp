#pragma once

#include "harness/drive/in_process.hpp"

namespace foulplay {

struct Subject {
  Profile profile;
  CoreFactory make_core;
};

// What a fuzz program fuzzes. Each program links one definition.
Subject fuzz_subject();

}  // namespace foulplay
