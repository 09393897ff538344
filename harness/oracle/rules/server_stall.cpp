#include "harness/oracle/breach.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct ServerStall : Oracle {
  using Oracle::Oracle;
  void on_round(const Round& round) override {
    if (!round.orders.empty() && round.after != nullptr) tested();
  }
  void on_lag(const Lag& lag) override {
    const Message sent{.payload = lag.input};
    auto breach = breach_of(lag);
    breach ? violated({&sent, lag.command, lag.place, std::move(breach->expected), std::move(breach->seen)})
           : static_cast<void>(tested(lag.command));
  }
  void on_stall(const Stall& stall) override {
    violated({stall.last_case.get(), none, "", "the match's other seats go on being served",
              seat_name(stall.seat) + " gets no answer, though its connection is open"});
  }
};

const RegisteredRule<ServerStall> server_stall({
    .id = "server.stall",
    .severity = "high",
    .cwe = 833,
    .holds_when = "After every case the match's other seats are still answered, and no small input holds them up.",
    .remedy = "Release the room's lock or queue on every path out of a handler, errors included. Bound each length and "
              "count before a pattern or a loop gets it.",
    .borrows = {every_quick_rule},
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
