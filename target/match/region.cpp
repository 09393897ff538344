#include "target/match/region.hpp"

#include <algorithm>
#include <ranges>

#include "target/flaws/flaws.hpp"

namespace target::match {
namespace {

using engine::Point;

int turn(Point from, Point via, Point to) {
  return (via.x - from.x) * (to.y - from.y) - (via.y - from.y) * (to.x - from.x);
}

}  // namespace

// Andrew's monotone chain: the lower half from left to right, then the upper half back.
Hull::Hull(std::vector<Point> points) {
  if (points.empty()) return;
  std::ranges::sort(points, {}, [](Point point) { return std::pair(point.x, point.y); });
  corners_ = std::vector<Point>(flawed(Flaw::hull_overrun) ? 6 : 2 * points.size());
  std::size_t count = 0;
  const auto extend = [&](Point point, std::size_t kept) {
    while (count > kept && turn(corners_[count - 2], corners_[count - 1], point) <= 0) --count;
    corners_[count++] = point;
  };
  for (const Point point : points) extend(point, 1);
  const std::size_t lower = count;
  for (std::size_t index = points.size() - 1; index-- > 0;) extend(points[index], lower);
  corners_.resize(count);
}

bool Hull::contains(Point point) const {
  const auto outside = [&](Point from, Point to) { return turn(from, to, point) < 0; };
  return !empty() && std::ranges::adjacent_find(corners_, outside) == corners_.end();
}

}  // namespace target::match
