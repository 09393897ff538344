#include <algorithm>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatAuth : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    if (!round.visit || (round.visit->action != Action::intrude && round.visit->action != Action::overfill)) return;
    const Visit& visit = *round.visit;
    const Message knock{.payload = "a connection with " + visit.how};
    const auto report = [&](std::string expected, std::string seen) {
      violated({&knock, none, visit.how, std::move(expected), std::move(seen)});
    };
    if (visit.seated) {
      report("no seat and no state", "it was welcomed, or sent the match's state");
    } else if (!round.unexplained.empty() && round.orders.empty()) {
      violated_by_changes(round, {&knock, none, visit.how, "no change in the match"});
    } else if (visit.action == Action::overfill && visit.ending &&
               std::ranges::count(promises().full, *visit.ending) == 0) {
      report(describe_endings(promises().full), describe_endings({*visit.ending}));
    } else {
      tested().slots.insert(visit.how);
    }
  }
};

const RegisteredRule<SeatAuth> seat_auth({
    .id = "seat.auth",
    .severity = "critical",
    .cwe = 287,
    .holds_when = "A missing, forged or foreign credential, or one player too many, never gets a seat or its state, "
                  "even if the client stays connected.",
    .remedy =
        "Compare the whole credential before the connection joins anything, and stop handling it once it is refused.",
    .needs = "it needs a join step that sends a `secret`, or promises.seats",
    .applies = [](const Profile& profile, Mode) -> bool {
      return !profile.credentials.empty() || profile.promises.seats > 0;
    },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
