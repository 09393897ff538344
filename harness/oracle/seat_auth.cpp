#include <algorithm>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatAuth : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    if (!round.visit || round.visit->action == Action::take_over) return;
    const Visit& visit = *round.visit;
    const Message knock{.payload = "a connection with " + visit.how};
    const auto report = [&](std::string expected, std::string seen) {
      violated({&knock, none, visit.how, std::move(expected), std::move(seen)});
    };
    if (visit.seated) {
      report("no seat and no state", "it was welcomed, or sent the match's state");
    } else if (!round.unexplained.empty() && round.orders.empty()) {
      report("no change in the match", describe(round.unexplained, profile()));
    } else if (visit.action == Action::overfill && visit.ending &&
               std::ranges::count(promises().full, *visit.ending) == 0) {
      report(describe_endings(promises().full), describe_endings({*visit.ending}));
    } else {
      tested().slots.insert(visit.how);
    }
  }
};

}  // namespace

FOULPLAY_ORACLE(seat_auth, SeatAuth)

}  // namespace foulplay
