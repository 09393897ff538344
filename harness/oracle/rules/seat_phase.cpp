#include <bit>

#include "harness/oracle/needs.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatPhase : Oracle {
  using Oracle::Oracle;
  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (order.call().foul == Foul::phase)
        judge_foul(round, order, true, "a refusal and no change: " + order.call().circumstance);
    }
  }
};

const RegisteredRule<SeatPhase> seat_phase({
    .id = "seat.phase",
    .severity = "high",
    .cwe = 841,
    .holds_when = "A command is refused in every phase that it is not for.",
    .remedy = "Check the match's phase for every command, from one table, and not only in the client.",
    .needs = "it needs a command with `during` that leaves out one of [phases]",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_command(profile, [&](const Command& command) {
        return !command.unseen && command.during != 0 && std::popcount(command.during) < std::ssize(profile.phases);
      });
    },
});

}  // namespace
}  // namespace foulplay
