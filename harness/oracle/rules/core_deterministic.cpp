#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CoreDeterministic : Oracle {
  using Oracle::Oracle;

  void on_replayed(std::string_view difference) override {
    if (difference.empty()) {
      tested();
    } else {
      violated({nullptr, none, "", "a replay gives the same world", std::string(difference)});
    }
  }
};

const RegisteredRule<CoreDeterministic> core_deterministic({
    .id = "core.deterministic",
    .severity = "medium",
    .cwe = 1108,
    .holds_when =
        "A replay of the log, and of the accepted commands alone, gives the same world, whatever other matches run.",
    .remedy = "Keep all of a match's state in the match, with no clock and no unseeded randomness.",
    .needs = "it is checked in-process, by `foulplay fuzz`",
    .applies = [](const Profile&, Mode mode) -> bool { return mode == Mode::in_process; },
    .borrows = {"economy.ledger", "seat.ownership"},
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
