#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CloseBinary : Oracle {
  using Oracle::Oracle;

  void on_closure(const Closure& closure) override { judge_ending(closure, Fault::binary); }
};

const RegisteredRule<CloseBinary> close_binary({
    .id = "close.binary",
    .severity = "low",
    .cwe = 20,
    .holds_when = "A binary message ends the connection as promised.",
    .remedy = "Look at the message's type before parsing it, and close with 1003.",
    .needs = "it needs promises.binary",
    .applies = [](const Profile& profile, Mode) -> bool { return !profile.promises.binary.empty(); },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
