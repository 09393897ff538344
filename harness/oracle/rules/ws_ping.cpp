#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// Only trials bear on it.
const RegisteredRule<Oracle> ws_ping({
    .id = "ws.ping",
    .severity = "low",
    .cwe = 754,
    .holds_when = "A ping frame gets a pong with the same payload, also between fragments, and the server's own frames "
                  "are legal.",
    .remedy = "Handle control frames apart from messages, and write only what RFC 6455 allows.",
    .needs = "there are no frames in-process",
    .applies = [](const Profile&, Mode mode) -> bool { return mode == Mode::live; },
    .kinship = Kinship::central,
});

}  // namespace

}  // namespace foulplay
