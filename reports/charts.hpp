#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

struct Chart {
  std::string title;
  std::vector<std::string> legend;
  std::string svg;  // It holds numbers and our own words alone, so it needs no escaping.
};

// Whichever the run's series allow.
std::vector<Chart> charts_of(const RunResult& run);

}  // namespace foulplay
