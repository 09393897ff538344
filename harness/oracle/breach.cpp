#include "harness/oracle/breach.hpp"

#include <fmt/core.h>

namespace foulplay {
namespace {

bool was_put_off(const Attempt& seen) { return seen.status == 429 || seen.status == 503; }

// Before the login, a server may leave control frames for later.
bool can_be_judged(const Trial& trial, const Attempt& seen) {
  return seen.played &&
         (!seen.early || (trial.demand != Trial::Demand::answer_ping && trial.demand != Trial::Demand::answer_close));
}

}  // namespace

std::optional<Breach> breach_of(const Trial& trial, const Attempt& seen) {
  using enum Trial::Demand;
  if (trial.demand == refuse_handshake && (seen.opened() || seen.wrong_accept))
    return Breach{"an HTTP error (RFC 6455 4.2.1)", "status 101"};
  if (trial.demand == accept_handshake && !seen.opened() && !was_put_off(seen))
    return Breach{"status 101 (RFC 6455 4.2.1)", seen.status ? fmt::format("status {}", *seen.status) : "no response"};
  if (trial.demand == accept_handshake && !seen.unoffered.empty())
    return Breach{"no subprotocol or extension that was not offered (RFC 6455 4.2.2)", seen.unoffered};
  if (!can_be_judged(trial, seen)) return std::nullopt;
  const std::string ending = describe_endings({seen.ending.value_or(ignored)});
  if (trial.demand == fail_connection && !seen.ending)
    return Breach{
        trial.rule == "close.size" ? "the size limit ends the connection" : "the connection ends (RFC 6455 7.1.7)",
        ending};
  if (trial.demand == cut_off_flood && seen.flooded && !seen.ending) return Breach{"the flood is cut off", ending};
  if (trial.demand == answer_close && seen.ending.value_or(dropped) == dropped)
    return Breach{"a close frame (RFC 6455 5.5.1)", ending};
  if (trial.demand == answer_ping && seen.pong != ping_payload(trial.code) && (seen.pong || !seen.ending))
    return Breach{"a pong with the ping's payload (RFC 6455 5.5.3)", seen.pong ? "a pong with another" : "no pong"};
  return std::nullopt;
}

bool was_a_test(const Trial& trial, const Attempt& seen) {
  using enum Trial::Demand;
  if (trial.rule == "server.alive" || was_put_off(seen)) return false;
  if (trial.demand == refuse_handshake || trial.demand == accept_handshake) return true;
  return can_be_judged(trial, seen) && (trial.demand == answer_ping ? seen.pong.has_value() : seen.ending.has_value());
}

// A busy machine only ever adds time, so the quickest of each counts. It must also stand well clear of the slowest
// control, and grow with the input, which the cost of a login or of a new room does not.
std::optional<Breach> breach_of(const Lag& lag) {
  if (std::ssize(lag.whole) < turns_of_a_lag) return std::nullopt;
  const Time usual = std::ranges::min(lag.control);
  const Time noise = std::ranges::max(lag.control) - usual;
  const Time quarter = std::ranges::min(lag.quarter) - usual;
  const Time whole = std::ranges::min(lag.whole) - usual;
  if (whole < shortest_stall || whole < 2 * noise || 2 * whole < 5 * quarter) return std::nullopt;
  return Breach{"others are answered as quickly as ever",
                fmt::format("a bystander waited {} ms longer in each of {} tries, and {} ms with a quarter of the size",
                            whole / 1000, lag.whole.size(), std::max<Time>(quarter, 0) / 1000)};
}

}  // namespace foulplay
