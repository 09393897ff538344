#include "fuzz/arena/feedback.hpp"

#include <algorithm>
#include <array>
#include <cstring>

// The linker's names for the ends of the section that SanitizerCoverage counts in.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, modernize-avoid-c-arrays)
extern "C" std::uint8_t __start___sancov_cntrs[];
extern "C" std::uint8_t __stop___sancov_cntrs[];
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, modernize-avoid-c-arrays)

namespace foulplay {
namespace {

[[gnu::section("__libfuzzer_extra_counters"), gnu::used]] std::array<std::uint8_t, 8192> feature_counters;

std::array<std::span<std::uint8_t>, 2> counters() {
  return {std::span(__start___sancov_cntrs, __stop___sancov_cntrs), feature_counters};
}

bool is_blank(std::span<const std::uint8_t> block) {
  std::uint64_t word = 0;
  std::memcpy(&word, block.data(), sizeof word);
  return word == 0;
}

}  // namespace

void count_features(const std::set<std::uint32_t>& features) {
  for (const std::uint32_t feature : features) feature_counters.at(feature % feature_counters.size()) = 1;
}

void clear_counters() {
  for (const std::span<std::uint8_t> section : counters()) std::ranges::fill(section, 0);
}

Sightings::Sightings() : buckets_(counters().front().size() + counters().back().size()) {}

std::vector<std::size_t> Sightings::add() {
  constexpr std::size_t block = sizeof(std::uint64_t);
  std::vector<std::size_t> news;
  std::size_t base = 0;
  for (const std::span<std::uint8_t> section : counters()) {
    for (std::size_t start = 0; start < section.size(); start += block) {
      const std::size_t end = std::min(start + block, section.size());
      if (end - start == block && is_blank(section.subspan(start))) continue;
      for (std::size_t index = start; index < end; ++index) {
        const std::uint8_t count = section[index];
        const int bucket = count < 2 ? count : count < 4 ? 2 : count < 16 ? 4 : 8;
        if ((bucket & ~buckets_[base + index]) == 0) continue;
        buckets_[base + index] |= static_cast<std::uint8_t>(bucket);
        news.push_back(base + index);
      }
    }
    base += section.size();
  }
  return news;
}

}  // namespace foulplay
