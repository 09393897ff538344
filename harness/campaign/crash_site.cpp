#include "harness/campaign/crash_site.hpp"

#include <algorithm>
#include <optional>
#include <regex>
#include <sstream>
#include <utility>

namespace foulplay {
namespace {

struct Frame {
  std::string site;
  bool in_a_library = false;
  bool innermost_last = false;
};

std::optional<Frame> frame_in(const std::string& line) {
  static const std::regex python(R"re(^\s+File "(?:.*/)?(.+)", line (\d+))re");
  // The last place on the line: code that was evaluated is given after the place that evaluated it.
  static const std::regex other(R"((?:^\s+at |^\s*#\d+ |panicked at |^\t)(?:.*[ /(])?([^ /():]+):(\d+))");
  static const std::regex library(R"(node_modules|node:|-packages/|/usr/|/lib/python|/runtime/|/rustc/|at java\.)");
  std::smatch parts;
  const bool is_python = std::regex_search(line, parts, python);
  if (!is_python && !std::regex_search(line, parts, other)) return std::nullopt;
  return Frame{parts.str(1) + ':' + parts.str(2), std::regex_search(line, library), is_python};
}

}  // namespace

std::string crash_site(std::string_view output) {
  constexpr std::size_t longest_line = 400;
  // Python gives the source and a marker below a frame, and Go the next function's name.
  constexpr int most_lines_between = 2;
  std::vector<Frame> trace;
  std::istringstream lines{std::string(output)};
  int since_frame = 0;
  for (std::string line; std::getline(lines, line); ++since_frame) {
    const auto frame = frame_in(line.substr(0, longest_line));
    if (!frame) continue;
    if (std::exchange(since_frame, -1) > most_lines_between) trace.clear();
    trace.insert(frame->innermost_last ? trace.begin() : trace.end(), *frame);
  }
  const auto own = std::ranges::find(trace, false, &Frame::in_a_library);
  return own != trace.end() ? own->site : trace.empty() ? "" : trace.front().site;
}

}  // namespace foulplay
