#pragma once

#include "harness/model/scenario.hpp"

namespace foulplay {

// While one lives, a crash prints the scenario. libFuzzer saves only the last input, which may not crash alone.
class LastWords {
 public:
  explicit LastWords(const Scenario& scenario);
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords();
};

}  // namespace foulplay
