#include "harness/profile/duration.hpp"

#include <charconv>
#include <map>

namespace foulplay {

std::optional<std::int64_t> parse_duration_ms(std::string_view text) {
  static const std::map<std::string_view, double> units{{"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"h", 3.6e6}};
  double count = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), count).ptr - text.data());
  if (text.starts_with(' ')) text.remove_prefix(1);
  const auto unit = units.find(text);
  const double ms = unit == units.end() ? 0 : count * unit->second;
  return ms >= 1 && ms <= 7 * 24 * 3.6e6 ? std::optional(static_cast<std::int64_t>(ms)) : std::nullopt;
}

}  // namespace foulplay
