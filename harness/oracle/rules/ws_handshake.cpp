#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// It needs no match, so the trials of a bare URL judge it.
const RegisteredRule<Oracle> ws_handshake({
    .id = "ws.handshake",
    .severity = "low",
    .cwe = 20,
    .holds_when = "An opening handshake that RFC 6455 forbids is refused, and a valid one gets a valid answer.",
    .remedy = "Check the method, Upgrade, key and version before switching protocols, and agree only to what the "
              "client offered.",
    .bare = true,
});

}  // namespace

}  // namespace foulplay
