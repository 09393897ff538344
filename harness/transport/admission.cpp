#include "harness/transport/admission.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace foulplay {

std::optional<Time> retry_after(const Headers& headers, std::int64_t date) {
  constexpr std::int64_t a_day = 86'400;
  const std::string* text = find_header(headers, "Retry-After");
  if (text == nullptr) return std::nullopt;
  std::int64_t seconds = 0;
  if (const auto when = http_date(*text)) {
    const std::string* now = find_header(headers, "Date");
    seconds = *when - http_date(now == nullptr ? "" : *now).value_or(date);
  } else if (std::from_chars(text->data(), text->data() + text->size(), seconds).ec != std::errc()) {
    return std::nullopt;
  }
  return from_ms(1000 * std::clamp<std::int64_t>(seconds, 0, a_day));
}

void EntryGate::admitted(Time now) {
  admitted_at_ = now;
  if (now >= opens_at_) backoff_ = shortest_wait;
}

Time EntryGate::refused(Time now, std::optional<Time> asked_to_wait) {
  const Time was = std::max(opens_at_, now);
  // Those that were on their way when it shut are no further news.
  if (now >= opens_at_) {
    ++closings_;
    opens_at_ = now + std::exchange(backoff_, std::min(2 * backoff_, longest_wait));
  }
  opens_at_ = std::max(opens_at_, now + asked_to_wait.value_or(0));
  return opens_at_ - was;
}

}  // namespace foulplay
