#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

// What tells one input from another: the core's edges, and the History's features.
namespace foulplay {

// libFuzzer then takes them for coverage.
void count_features(const std::map<std::uint32_t, std::size_t>& features);
void clear_counters();

// What the counters have shown, in four buckets of counts. libFuzzer's eight would make news of every longer wait.
class Sightings {
 public:
  Sightings();

  // Adds what they show now, and returns those of them that show something new.
  std::vector<std::size_t> add();
  bool has(std::size_t counter) const { return buckets_[counter] != 0; }

 private:
  std::vector<std::uint8_t> buckets_;
};

}  // namespace foulplay
