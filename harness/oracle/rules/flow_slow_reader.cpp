#include <fmt/core.h>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// What a seat reads after a pause is what the server had been holding for it.
struct FlowSlowReader : Oracle {
  using Oracle::Oracle;

  void on_backlog(const Backlog& backlog) override {
    const std::int64_t most = promises().slow_reader.value_or(Promises::SlowReader{}).backlog_bytes;
    if (backlog.cut_off) {
      tested();
    } else if (backlog.bytes > most) {
      violated({nullptr, none, "",
                fmt::format("a client that stops reading is cut off before {} bytes wait for it", most),
                fmt::format("{} bytes were waiting, and it is still served", backlog.bytes)});
    }
  }
};

const RegisteredRule<FlowSlowReader> flow_slow_reader({
    .id = "flow.slow-reader",
    .severity = "high",
    .cwe = 770,
    .holds_when = "A client that keeps sending but stops reading is cut off.",
    .remedy = "Bound each connection's unsent output, and drop the connection at the bound.",
    .needs = "it needs promises.slow_reader",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.promises.slow_reader.has_value(); },
    .kinship = Kinship::central,
    .slow = true,
});

}  // namespace
}  // namespace foulplay
