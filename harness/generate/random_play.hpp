#pragma once

#include <random>

#include "harness/model/profile.hpp"

namespace foulplay {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  // From 0 to bound − 1.
  int below(std::size_t bound) { return static_cast<int>(engine_() % std::max<std::size_t>(bound, 1)); }
  bool one_in(std::size_t odds) { return below(odds) == 0; }
  double fraction() { return static_cast<double>(engine_() >> 11U) / 9007199254740992.0; }
  template <class Items>
  auto& pick(Items& items) {
    return items[below(std::size(items))];
  }

 private:
  std::mt19937_64 engine_;
};

// A value within the slot's declaration.
json::value random_legal_value(const Profile& profile, const Command& command, const Slot& slot, Dice& dice);
Call random_legal_call(const Profile& profile, const Command& command, Dice& dice);

}  // namespace foulplay
