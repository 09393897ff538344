#pragma once

#include "harness/generate/script.hpp"

namespace foulplay {

// What an input of the envelope target stands for.
inline Scenario scenario_of_message(std::string_view payload) {
  return {.title = "a fuzzed message",
          .steps = {edited(act(Action::send), {.value = json::string(raw_symbol(payload))})}};
}

}  // namespace foulplay
