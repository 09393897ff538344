#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// Only trials bear on it.
const RegisteredRule<Oracle> ws_close({
    .id = "ws.close",
    .severity = "low",
    .cwe = 404,
    .holds_when = "A close frame is answered with a close frame.",
    .remedy = "Complete the closing handshake before dropping the socket.",
    .needs = "there are no frames in-process",
    .applies = [](const Profile&, Mode mode) -> bool { return mode == Mode::live; },
    .kinship = Kinship::central,
});

}  // namespace

}  // namespace foulplay
