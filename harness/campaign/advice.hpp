#pragma once

#include "harness/model/rules.hpp"

namespace foulplay {

struct Advice {
  std::string_view keys;
  std::string_view page;  // In docs/.
  std::vector<Rule> rules;
};

// The few additions to the profile that would bring in the most rules, the best first.
std::vector<Advice> advise(Profile profile);

}  // namespace foulplay
