#pragma once

#include "harness/exhibit/pairing.hpp"

namespace foulplay {

// Something that the server sent after the foul, in both takes.
struct Witness {
  int link = 0;
  json::object pattern;
  std::vector<std::string> absent;  // Pointers that led somewhere before the foul.
  std::ptrdiff_t times = 1;
};

// With `whole`, as for a leak, a message counts by all that it has, and not by how it differs from its like before.
std::vector<Witness> find_witnesses(const Profile& profile, const Take& take, std::span<const Reception> answers,
                                    std::span<const Unknown> unknowns, bool whole);

}  // namespace foulplay
