#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeqReplay : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::stale, true, "no second effect: the sequence number has been used");
  }
};

const RegisteredRule<SeqReplay> seq_replay({
    .id = "seq.replay",
    .severity = "high",
    .cwe = 294,
    .holds_when = "A resent command applies once, also across a reconnect.",
    .remedy = "Keep the highest sequence number with the seat, and drop whatever is at or below it.",
    .needs = "it needs promises.replay",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.promises.replay_refused; },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay
