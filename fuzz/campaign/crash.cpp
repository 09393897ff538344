#include "fuzz/campaign/crash.hpp"

namespace foulplay {

// For example: "SUMMARY: AddressSanitizer: heap-use-after-free /src/step.cpp:57:3 in fight(World&)".
std::optional<std::string> crash_signature(std::string_view output) {
  constexpr std::string_view mark = "SUMMARY: ";
  const std::size_t start = output.find(mark);
  if (start == std::string_view::npos) return std::nullopt;
  std::string_view line = output.substr(start + mark.size());
  line = line.substr(0, line.find('\n'));
  const std::size_t place = line.find(" /");
  if (place == std::string_view::npos) return std::string(line.substr(0, line.find(" (")));
  const std::string_view where = line.substr(line.rfind('/', line.find(' ', place + 1)) + 1);
  return std::string(line.substr(0, place)) + " at " + std::string(where.substr(0, where.find('(')));
}

}  // namespace foulplay
