#include "target/commands/fields.hpp"

#include <charconv>

namespace target::commands {

Id Id::parse(std::string_view text) {
  if (!text.starts_with('u') || text.starts_with("u0")) return {};
  std::uint32_t number = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data() + 1, end, number).ptr == end ? Id{number} : Id{};
}

std::string Id::text() const { return "u" + std::to_string(number); }

bool spans_an_area(std::span<const Position> points) {
  const Position& origin = points.front();
  for (const Position& a : points) {
    for (const Position& b : points) {
      if ((a.x.value - origin.x.value) * (b.y.value - origin.y.value) !=
          (a.y.value - origin.y.value) * (b.x.value - origin.x.value)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace target::commands
