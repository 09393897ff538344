#pragma once

#include "harness/model/rooms.hpp"

namespace foulplay {

// A legal exchange of several steps. Its parties are played by the first seats, in order.
struct Workflow {
  static constexpr auto party_names = std::to_array<std::string_view>({"a", "b", "c"});

  struct Move {
    Call call;
    int command = none;
    int party = 0;
    int times = 1;
    int wait_ms = 0;         // Before it.
    bool must_wait = false;  // It is refused until that long after the step before.
    bool needed = false;     // Later steps are refused without it:
    Fields needed_by;        // those with these commands, or all.
    bool agrees = false;     // By it, its party consents to the terms.
    std::uint32_t only = 0;  // A bit for each party that may take it. With none, the profile does not say.
  };

  std::string name;
  int line = 0;
  std::vector<Move> moves;
  std::vector<std::string> terms;  // Pointers into a party's view.

  int parties() const { return std::ranges::max(moves, {}, &Move::party).party + 1; }
};

}  // namespace foulplay
