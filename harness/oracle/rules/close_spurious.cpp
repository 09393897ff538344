#include <algorithm>

#include "harness/oracle/needs.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CloseSpurious : Oracle {
  using Oracle::Oracle;

  void on_closure(const Closure& closure) override {
    // The server's idle timer may have started a little before ours.
    const bool idle = closure.silence > promises().idle / 10 * 9;
    if (closure.ending == ignored || closure.faulty || closure.excused || closure.offended || closure.fouled || idle)
      return;
    // In a room, the cause may be another seat's going, which is known only once the round is over.
    if (!profile().has_rooms()) return report(closure);
    if (!is_outside(context().views.at(closure.seat).standing)) waiting.push_back(closure);
  }

  void report(const Closure& closure) const {
    const std::string seen = describe_endings({closure.ending});
    violated({closure.last.get(), none, seen,
              "the connection stays open: " + seat_name(closure.seat) + " kept every rule", seen});
  }

  void on_round(const Round& round) override {
    for (const Closure& closure : std::exchange(waiting, {})) {
      // A server may send everybody home once there is nothing left to play.
      const Phases phase = bit(context().views.at(closure.seat).phase);
      const bool over =
          phase != 0 && !any_command(profile(), [&](const Command& command) { return (command.during & phase) != 0; });
      // What a foul did is that foul's finding.
      const bool blamed =
          round.suspect != nullptr && round.suspect->call().foul != Foul::fair && !round.unexplained.empty();
      if (!round.disturbed && !over && !blamed && round.after != nullptr) report(closure);
    }
    if (std::ranges::any_of(round.orders, [](const Order& order) {
          return order.plain() && order.outlived() && order.charge.within_rate;
        }))
      tested();
  }

  std::vector<Closure> waiting;
};

const RegisteredRule<CloseSpurious> close_spurious({
    .id = "close.spurious",
    .severity = "medium",
    .cwe = 754,
    .holds_when = "A client that keeps the rules is never closed.",
    .remedy = "Find the timer or the count that fired, and start it afresh where the client behaves.",
});

}  // namespace
}  // namespace foulplay
