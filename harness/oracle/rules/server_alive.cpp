#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// A round ends only when every seat has been served again, so each one is a test passed. A death ends every match
// at once, and is traced to its input by the review.
struct ServerAlive : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    if (!round.orders.empty()) tested();
  }

  void on_crash(const Crash& crash) override {
    const Message last{.payload = crash.last_sent};
    violated({&last, none, crash.type, "the server goes on serving", "it threw: " + crash.what});
  }
};

const RegisteredRule<ServerAlive> server_alive({
    .id = "server.alive",
    .severity = "critical",
    .cwe = 248,
    .holds_when = "After every case the server still serves.",
    .remedy = "Validate input before using it, and handle the errors of each connection without ending the process.",
    .borrows = {every_quick_rule},
});

}  // namespace
}  // namespace foulplay
