#include <algorithm>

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
    const std::string seen = describe_endings({closure.ending});
    violated({closure.last.get(), none, seen,
              "the connection stays open: " + seat_name(closure.seat) + " kept every rule", seen});
  }

  void on_round(const Round& round) override {
    if (std::ranges::any_of(round.orders, [](const Order& order) {
          return order.plain() && order.outlived() && order.charge.within_rate;
        }))
      tested();
  }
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
