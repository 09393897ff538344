#include "harness/model/unwrapped.hpp"

#include <charconv>

namespace foulplay {

std::optional<std::int64_t> number_after(std::string_view prefix, std::string_view head) {
  std::int64_t number = 0;
  if (!head.starts_with(prefix)) return std::nullopt;
  const auto [end, error] = std::from_chars(head.data() + prefix.size(), head.data() + head.size(), number);
  return error == std::errc() && end == head.data() + head.size() ? std::optional(number) : std::nullopt;
}

}  // namespace foulplay
