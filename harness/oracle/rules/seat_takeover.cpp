#include <algorithm>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatTakeover : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    if (!round.visit || round.visit->action != Action::take_over) return;
    const int ending = round.visit->ending.value_or(ignored);
    if (std::ranges::count(promises().takeover, ending) > 0) {
      tested();
      return;
    }
    const Message knock{.payload = round.visit->how};
    violated({&knock, none, "", describe_endings(promises().takeover) + " for the older connection",
              describe_endings({ending})});
  }
};

const RegisteredRule<SeatTakeover> seat_takeover({
    .id = "seat.takeover",
    .severity = "medium",
    .cwe = 613,
    .holds_when = "A seat's newer connection ends its older one as promised.",
    .remedy = "Close the older connection when the seat is resumed.",
    .needs = "it needs promises.takeover and reconnects",
    .applies = [](const Profile& profile, Mode) -> bool {
      return !profile.promises.takeover.empty() && (profile.reconnects || profile.has_rooms());
    },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
