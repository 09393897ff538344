#pragma once

#include "harness/codec/symbols.hpp"

namespace foulplay {

struct Move {
  int seat = 0;
  Call call;
};

// The next legal command on the way to the balance that a spend step asks for. Nothing once it is there, or as near
// as the profile's prices can bring it: from above when the step's call is to be affordable, otherwise from below.
std::optional<Move> next_move(const Step& step, const Situation& situation, const Fields& failed_commands);

}  // namespace foulplay
