#pragma once

#include "reports/wording.hpp"

namespace foulplay {

// A transcript with a column for each seat.
struct SeatTimeline {
  struct Line {
    std::size_t column = 0;
    bool sent = false;
    bool is_the_one = false;
    std::string text;  // Printable.
  };
  std::vector<std::string> seats;
  std::vector<Line> lines;
};

// Without its lead-up, it begins with the foul.
SeatTimeline foul_timeline(const Finding& finding, bool with_its_lead_up = false);
// Empty if it has no control.
SeatTimeline control_timeline(const Finding& finding);
// A line for each of its first few, cut to fit a terminal.
std::string as_text(const SeatTimeline& timeline, std::string_view label, std::size_t most_lines);

}  // namespace foulplay
