#pragma once

#include <span>
#include <vector>

#include "target/engine/world.hpp"

namespace target::match {

// The convex hull of a client's points, its border included.
class Hull {
 public:
  Hull() = default;
  explicit Hull(std::vector<engine::Point> points);

  bool empty() const { return corners_.empty(); }
  bool contains(engine::Point point) const;

 private:
  std::vector<engine::Point> corners_;  // Counter-clockwise, with the first repeated at the end.
};

}  // namespace target::match
