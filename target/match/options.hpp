#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace target::match {

struct MatchOptions {
  int seats = 2;
  std::int64_t seed = 0;
  bool fog = true;
  std::vector<int> ai_seats;
};

// Reads the body of POST /matches. Throws std::invalid_argument with the cause.
MatchOptions parse_options(std::string_view json);

}  // namespace target::match
