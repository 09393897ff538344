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

}  // namespace

FOULPLAY_ORACLE(seat_takeover, SeatTakeover)

}  // namespace foulplay
