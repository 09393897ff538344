#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct AckCap : Oracle {
  using Oracle::Oracle;

  void on_heard(const Heard& heard) override {
    const std::int64_t cap = promises().ack_cap.value_or(0);
    const auto listed = std::ranges::count_if(
        heard.update->answers, [&](const Answer& answer) { return promises().capped_reasons.contains(answer.reason); });
    if (listed > cap) {
      violated({nullptr, none, "over the cap", fmt::format("at most {} such refusals in a frame", cap),
                fmt::format("{} in {}", listed, heard.text)});
    } else if (listed == cap && heard.settled > std::ssize(heard.update->answers)) {
      tested();
    }
  }
};

const RegisteredRule<AckCap> ack_cap({
    .id = "ack.cap",
    .severity = "medium",
    .cwe = 406,
    .holds_when = "A frame holds at most the promised number of network-side refusals.",
    .remedy = "Cap those refusals for each connection, and count the rest.",
    .needs = "it needs promises.acks and a `rate`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.promises.ack_cap && limits_commands(profile);
    },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
