#include "reports/timeline.hpp"

#include <fmt/core.h>

#include "harness/model/printable.hpp"

namespace foulplay {
namespace {

SeatTimeline timeline_of(std::span<const TranscriptLine> lines, const TranscriptLine* the_one) {
  SeatTimeline timeline;
  std::map<int, std::string> speakers;
  for (const TranscriptLine& line : lines) speakers[line.seat] = speaker_of(line);
  for (const auto& [seat, name] : speakers) timeline.seats.push_back(name);
  for (const TranscriptLine& line : lines) {
    const auto column = static_cast<std::size_t>(std::distance(speakers.begin(), speakers.find(line.seat)));
    timeline.lines.push_back({column, line.sent, &line == the_one, printable(line.text)});
  }
  return timeline;
}

}  // namespace

SeatTimeline foul_timeline(const Finding& finding, bool with_its_lead_up) {
  const std::vector<TranscriptLine>& lines = finding.transcript;
  // The last, as a foul may be a legal message sent again.
  const auto foul = std::find_if(lines.rbegin(), lines.rend(),
                                 [&](const TranscriptLine& line) { return line.sent && line.text == finding.sent; });
  if (foul == lines.rend()) return timeline_of(lines, nullptr);
  const auto first = std::find_if(lines.begin(), foul.base(),
                                  [&](const TranscriptLine& line) { return line.sent && line.text == finding.sent; });
  return timeline_of({with_its_lead_up ? lines.begin() : first, lines.end()}, &*foul);
}

SeatTimeline control_timeline(const Finding& finding) {
  const bool has_a_twin = !finding.control.empty() && finding.control.front().sent && !finding.command.empty();
  return timeline_of(finding.control, has_a_twin ? finding.control.data() : nullptr);
}

std::string as_text(const SeatTimeline& timeline, std::string_view label, std::size_t most_lines) {
  constexpr std::size_t widest = 140;
  std::string text;
  for (const SeatTimeline::Line& line : std::span(timeline.lines).first(std::min(most_lines, timeline.lines.size()))) {
    const std::string shown = line.text.size() <= widest ? line.text : printable(line.text.substr(0, widest)) + " ...";
    text += fmt::format("  {:<10}{} {} {}\n", std::exchange(label, ""), timeline.seats[line.column],
                        line.sent ? '>' : '<', shown);
  }
  return text;
}

}  // namespace foulplay
