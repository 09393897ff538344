#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace target::match {

// How the readers of a match's options and of a recording refuse their input.
inline void demand(bool condition, std::string_view cause) {
  if (!condition) throw std::invalid_argument(std::string(cause));
}

}  // namespace target::match
