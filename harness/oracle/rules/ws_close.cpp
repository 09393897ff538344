#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// It needs no match, so the trials of a bare URL judge it.
const RegisteredRule<Oracle> ws_close({
    .id = "ws.close",
    .severity = "low",
    .cwe = 404,
    .holds_when = "A close frame is answered with a close frame.",
    .remedy = "Complete the closing handshake before dropping the socket.",
    .bare = true,
});

}  // namespace

}  // namespace foulplay
