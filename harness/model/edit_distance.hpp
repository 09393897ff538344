#pragma once

#include <algorithm>
#include <cctype>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

namespace foulplay {

// Levenshtein's, whatever the case. Only the start of a long `given` counts.
inline std::size_t edit_distance(std::string_view given, std::string_view name) {
  std::vector<std::size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : given.substr(0, 64)) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t swapped =
          diagonal + (std::tolower(letter) == std::tolower(static_cast<unsigned char>(name[at - 1])) ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({swapped, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace foulplay
