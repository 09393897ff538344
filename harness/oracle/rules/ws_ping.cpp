#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// It needs no match, so the trials of a bare URL judge it.
const RegisteredRule<Oracle> ws_ping({
    .id = "ws.ping",
    .severity = "low",
    .cwe = 754,
    .holds_when = "A ping frame gets a pong with the same payload, also between fragments, and the server's own frames "
                  "are legal.",
    .remedy = "Handle control frames apart from messages, and write only what RFC 6455 allows.",
    .bare = true,
});

}  // namespace

}  // namespace foulplay
