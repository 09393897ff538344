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
};

}  // namespace

FOULPLAY_ORACLE(server_alive, ServerAlive)

}  // namespace foulplay
