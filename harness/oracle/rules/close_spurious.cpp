#include <algorithm>

#include "harness/oracle/needs.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CloseSpurious : Oracle {
  using Oracle::Oracle;

  void on_closure(const Closure& closure) override {
    if (closure.ending == ignored || closure.faulty || closure.excused || closure.offended || closure.fouled ||
        closure.idle)
      return;
    // In a room, the cause may be another seat's going, which is known only once the round is over.
    if (!profile().has_rooms()) return report(closure);
    if (closure.seat != guest_seat && !is_outside(context().views.at(closure.seat).standing))
      waiting.push_back(closure);
  }

  // A server may send everybody home in the last phase, if there is nothing left to play in it.
  bool is_over(int seat) const {
    const int phase = context().views.at(seat).phase;
    return phase != none && phase + 1 == std::ssize(profile().phases) &&
           !any_command(profile(), [&](const Command& command) { return (command.during & bit(phase)) != 0; });
  }

  void report(const Closure& closure) const {
    const std::string seen = describe_endings({closure.ending});
    violated({closure.last.get(), none, seen,
              "the connection stays open: " + seat_name(closure.seat) + " kept every rule", seen});
  }

  void on_round(const Round& round) override {
    for (const Closure& closure : std::exchange(waiting, {})) {
      // What a foul did is that foul's finding.
      const bool blamed =
          round.suspect != nullptr && round.suspect->call().foul != Foul::fair && !round.unexplained.empty();
      if (!round.disturbed && !is_over(closure.seat) && !blamed && round.after != nullptr) report(closure);
    }
    if (std::ranges::any_of(round.orders, [this](const Order& order) {
          return !is_over(order.seat()) && order.plain() && order.outlived() && order.charge.within_rate;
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
    .kinship = Kinship::symptom,
});

}  // namespace
}  // namespace foulplay
