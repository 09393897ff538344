#pragma once

#include <algorithm>

#include "harness/model/profile.hpp"

namespace foulplay {

// How many matches to keep in flight, and how many of them may be joining. Like a TCP window, it grows while the
// server keeps up, and shrinks when the server lags or turns clients away.
class Lanes {
 public:
  explicit Lanes(const Profile& profile)
      : usual_(profile.parallel), widest_(profile.parallel_given ? usual_ : 4 * usual_), width_(usual_) {}

  bool has_room(int running, int joining) const { return running < width_ && joining < static_cast<int>(joiners_); }

  // A match has filled its seats, in that time.
  void seated(Time took) {
    quickest_ = std::min(quickest_, took);
    joiners_ = std::min<double>(joiners_ + (throttled_ ? 1 / joiners_ : 1), widest_);
    if (calm_needed_ > 0) {
      if (++calm_ % calm_needed_ == 0) width_ = std::min(width_ + 1, usual_);
    } else if (took > 4 * quickest_ + from_ms(1500) && !throttled_) {
      width_ = std::max(width_ - 1, std::min(usual_, narrowest));
    } else if (took < 2 * quickest_ + from_ms(100)) {
      width_ = std::min(width_ + 1, quickest_ > distant ? widest_ : usual_);
    }
  }

  // The server has limited the rate of new clients.
  void throttled() {
    throttled_ = true;
    joiners_ = std::max(joiners_ / 2, 1.0);
  }

  // It has refused a connection while so many matches were in flight. Each time, the next try at more comes later.
  void crowded(int running) {
    throttled();
    if (running > width_) return;
    width_ = std::max(running * 3 / 4, 1);
    calm_needed_ = std::clamp(2 * calm_needed_, 8, 256);
    calm_ = 0;
  }

 private:
  static constexpr int narrowest = 16;
  // Beyond this, a match spends its time waiting and not working.
  static constexpr Time distant = from_ms(100);

  int usual_;
  int widest_;
  int width_;
  double joiners_ = 8;
  bool throttled_ = false;
  Time quickest_ = never;
  int calm_ = 0;
  int calm_needed_ = 0;
};

}  // namespace foulplay
