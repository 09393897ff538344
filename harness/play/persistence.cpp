#include "harness/play/persistence.hpp"

#include <fmt/core.h>

#include <ctime>

namespace foulplay {

Task Persistence::wait() {
  if (context_.admission == nullptr) co_return;
  const EntryGate& gate = context_.admission->*which_;
  while (context_.now() < std::max(next_try_, gate.opens_at()))
    co_await context_.sleep_until(std::max(next_try_, gate.opens_at()));
}

bool Persistence::should_retry(const Response& response, const std::string& place) {
  constexpr int least_tries = 4;
  constexpr Time least_time = from_ms(30'000);
  constexpr Time longest_wait = from_ms(120'000);
  if (context_.admission == nullptr) return false;
  EntryGate& gate = context_.admission->*which_;
  const Time now = context_.now();
  if (!means_try_later(response.status)) return gate.admitted(now), false;

  if (refusals_++ == 0) first_refused_ = now;
  const auto asked = retry_after(response.headers, std::time(nullptr));
  if (unwelcome_) {
    next_try_ = now + asked.value_or(from_ms(100) * refusals_);
    return refusals_ < least_tries && asked < patience;
  }
  const auto give_up = [&](const std::string& how) {
    context_.admission->given_up = fmt::format("{}: status {}, {}", place, response.status, how);
    throw BrokeOff(context_.admission->given_up, false);
  };
  if (asked > longest_wait) give_up(fmt::format("and Retry-After asks for {} s", to_seconds(asked.value_or(0))));
  context_.shut_out += gate.refused(now, asked);
  const bool weary = refusals_ >= least_tries && now - first_refused_ >= least_time;
  if (weary && !gate.admitted_since(first_refused_)) give_up("to every client for 30 s");
  // Matches that each hold some seats and wait for more would wait for ever.
  if (which_ == &Admission::connections && refusals_ > 1 && context_.may_give_way && context_.may_give_way())
    throw GaveWay();
  return !weary;
}

}  // namespace foulplay
