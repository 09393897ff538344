#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// Only trials bear on it.
const RegisteredRule<Oracle> ws_handshake({
    .id = "ws.handshake",
    .severity = "low",
    .cwe = 20,
    .holds_when = "An opening handshake that RFC 6455 forbids is refused, and a valid one gets a valid answer.",
    .remedy = "Check the method, Upgrade, key and version before switching protocols, and agree only to what the "
              "client offered.",
    .needs = "there are no frames in-process",
    .applies = [](const Profile&, Mode mode) -> bool { return mode == Mode::live; },
    .kinship = Kinship::central,
});

}  // namespace

}  // namespace foulplay
