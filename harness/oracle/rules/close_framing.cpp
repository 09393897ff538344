#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CloseFraming : Oracle {
  using Oracle::Oracle;

  void on_closure(const Closure& closure) override { judge_ending(closure, Fault::framing); }
};

const RegisteredRule<CloseFraming> close_framing({
    .id = "close.framing",
    .severity = "medium",
    .cwe = 20,
    .holds_when = "Each RFC 6455 framing fault ends the connection as promised.",
    .remedy = "Fail the connection with 1002 on any frame that the RFC forbids.",
    .needs = "there are no frames in-process",
    .applies = [](const Profile&, Mode mode) -> bool { return mode == Mode::live; },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
