#include "harness/campaign/bare/breach.hpp"

#include <fmt/core.h>

#include "harness/transport/admission.hpp"

namespace foulplay {

std::optional<Breach> breach_of(const Trial& trial, const Attempt& seen) {
  using enum Trial::Demand;
  if (trial.demand == refuse_handshake && (seen.opened() || seen.failure == wrong_accept))
    return Breach{"an HTTP error (RFC 6455 4.2.1)", "status 101"};
  if (trial.demand == accept_handshake && !seen.opened() && !means_try_later(seen.status.value_or(0)))
    return Breach{"status 101 (RFC 6455 4.2.1)", seen.status ? fmt::format("status {}", *seen.status) : "no response"};
  if (!seen.opened()) return std::nullopt;
  const std::string ending = describe_endings({seen.ending.value_or(ignored)});
  if (trial.demand == fail_connection && !seen.ending) return Breach{"the connection ends (RFC 6455 7.1.7)", ending};
  if (trial.demand == answer_close && seen.ending.value_or(dropped) == dropped)
    return Breach{"a close frame (RFC 6455 5.5.1)", ending};
  if (trial.demand == answer_ping && seen.pong != ping_payload(trial.code) && (seen.pong || !seen.ending))
    return Breach{"a pong with the ping's payload (RFC 6455 5.5.3)", seen.pong ? "a pong with another" : "no pong"};
  return std::nullopt;
}

bool was_a_test(const Trial& trial, const Attempt& seen) {
  if (trial.rule == "server.alive" || means_try_later(seen.status.value_or(0))) return false;
  return trial.corrupt_handshake || (seen.opened() && (trial.demand != Trial::Demand::answer_ping || seen.pong));
}

}  // namespace foulplay
