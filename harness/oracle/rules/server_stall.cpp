#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct ServerStall : Oracle {
  using Oracle::Oracle;
  void on_round(const Round& round) override {
    if (!round.orders.empty() && round.after != nullptr) tested();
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
    .holds_when = "After every case the match's other seats are still answered.",
    .remedy = "Release the room's lock or queue on every path out of a handler, errors included.",
    .borrows = {every_quick_rule},
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
