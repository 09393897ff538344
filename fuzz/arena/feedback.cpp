#include "fuzz/arena/feedback.hpp"

#include <algorithm>
#include <array>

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

// By how often an edge was taken: once, a few times, several times, or many.
constexpr std::uint8_t bucket_of(std::uint8_t count) { return count < 2 ? count : count < 4 ? 2 : count < 16 ? 4 : 8; }

}  // namespace

void count_features(const std::map<std::uint32_t, std::size_t>& features) {
  for (const auto& [feature, step] : features) feature_counters.at(feature % feature_counters.size()) = 1;
}

void clear_counters() {
  for (const std::span<std::uint8_t> section : counters()) std::ranges::fill(section, 0);
}

Sightings::Sightings() : buckets_(counters().front().size() + counters().back().size()) {}

std::vector<std::size_t> Sightings::add() {
  constexpr std::size_t block = 256;
  std::vector<std::size_t> news;
  std::size_t base = 0;
  for (const std::span<std::uint8_t> section : counters()) {
    for (std::size_t start = 0; start < section.size(); start += block) {
      const std::size_t end = std::min(start + block, section.size());
      // With no branch, so that it is vectorised.
      std::uint8_t unseen = 0;
      for (std::size_t index = start; index < end; ++index)
        unseen |= static_cast<std::uint8_t>(bucket_of(section[index]) & ~buckets_[base + index]);
      for (std::size_t index = start; index < end && unseen != 0; ++index) {
        const std::uint8_t bucket = bucket_of(section[index]);
        if ((bucket & ~buckets_[base + index]) == 0) continue;
        buckets_[base + index] |= bucket;
        news.push_back(base + index);
      }
    }
    base += section.size();
  }
  return news;
}

}  // namespace foulplay
